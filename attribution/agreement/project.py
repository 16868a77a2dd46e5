"""Agreement among all the annotators of a set of logs. The unit is a step, marked or not."""

from collections.abc import Iterable

import numpy as np

from attribution.agreement import coefficients
from attribution.agreement.pairs import PairAgreement, measure_pairs
from attribution.agreement.votes import LogVotes, VoteTable
from attribution.intervals import Bootstrap, Floats
from attribution.values import Statistic, Value

TOO_FEW = "fewer than two annotations"
NO_LOGS = "no log has two annotations"
_NO_VARIATION = "no variation: nobody marked a step, or everyone marked every step"


class Agreement(Value):
    """`logs` and `steps` are what the statistics rest on; `left_out` counts the other logs."""

    logs: int
    steps: int
    votes: dict[str, int]
    vote_shares: dict[str, Statistic]
    alpha: Statistic
    fleiss_kappa: Statistic
    gwet_ac1: Statistic
    raw_agreement: Statistic
    prevalence: Statistic
    pairs: tuple[PairAgreement, ...]
    left_out: dict[str, int]


def measure_votes(logs: Iterable[LogVotes], *, no_logs: str = NO_LOGS) -> Agreement:
    """Reads the logs once. Neither their order nor the annotators' names change any number.

    `no_logs` is the reason to give when no log counts.
    """
    table = VoteTable.pack(logs)
    bootstrap = Bootstrap(_tally_logs(table))
    reason = _NO_VARIATION if len(table.steps) else no_logs
    steps_by_votes = table.steps_by_votes.sum(axis=0)
    return Agreement(
        logs=len(table.steps),
        steps=int(table.steps.sum()),
        votes={str(votes): int(steps) for votes, steps in enumerate(steps_by_votes) if votes},
        vote_shares=_vote_shares(table, no_logs),
        alpha=bootstrap.estimate(coefficients.krippendorff_alpha, undefined=reason),
        fleiss_kappa=bootstrap.estimate(coefficients.fleiss_kappa, undefined=reason),
        gwet_ac1=bootstrap.estimate(coefficients.gwet_ac1, undefined=reason),
        raw_agreement=bootstrap.estimate(coefficients.observed_agreement, undefined=reason),
        prevalence=bootstrap.estimate(
            lambda sums: coefficients.category_shares(sums)[:, 0], undefined=reason
        ),
        pairs=measure_pairs(table),
        left_out={TOO_FEW: table.left_out} if table.left_out else {},
    )


def _tally_logs(table: VoteTable) -> Floats:
    """A row of sums a log, over two categories: failure, then no failure."""
    # Steps of one log with equal votes add the same amounts, so they are tallied together.
    logs, votes = np.nonzero(table.steps_by_votes)
    counts = np.column_stack([votes, table.annotations[logs] - votes]).astype(np.float64)
    amounts = coefficients.tally(counts) * table.steps_by_votes[logs, votes][:, np.newaxis]
    rows = np.zeros((len(table.steps), amounts.shape[1]))
    np.add.at(rows, logs, amounts)
    return rows


def _vote_shares(table: VoteTable, no_logs: str) -> dict[str, Statistic]:
    rows = table.steps_by_votes.astype(np.float64)
    rows[:, 0] = rows[:, 1:].sum(axis=1)  # the marked steps, in place of the unmarked ones
    bootstrap = Bootstrap(rows)
    reason = "nobody marked a step" if len(rows) else no_logs
    return {
        str(votes): bootstrap.ratio(votes, 0, undefined=reason) for votes in range(1, rows.shape[1])
    }
