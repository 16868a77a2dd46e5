"""A board as a table of texts, with the notes that must travel with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from annotate.judging.queries import COVERS
from annotate.leaderboard.columns import JUDGE, Cell
from annotate.leaderboard.queries import Leaderboard
from annotate.leaderboard.standings import Row, Standings
from annotate.leaderboard.verdicts import Difference
from annotate.runs.models import TRAINED
from attribution.counting import counted


@dataclass(frozen=True)
class Sheet:
    caption: str
    header: Sequence[str]
    """The rank and the name, and then numbers."""
    sections: Sequence[Sequence[Sequence[str]]]
    notes: Sequence[str]


def sheet(standings: Standings) -> Sheet:
    sections = (standings.runs, standings.baselines, standings.people)
    return Sheet(
        caption=f"{caption(standings.board)} Ranked by: {standings.term.name}.",
        header=["Rank", "Run", *(term.name for term in standings.terms), "Coverage"],
        sections=[[_line(row) for row in rows] for rows in sections if rows],
        notes=[*notes(standings), *_of_rows(standings), *_verdicts(standings)],
    )


def caption(board: Leaderboard) -> str:
    split = f" of the split {board.split}" if board.split else ""
    return (
        f"Scores on {counted(board.logs, 'log')}{split}, against {board.basis}, "
        f"as of {board.as_of:%Y-%m-%d %H:%M} UTC."
    )


def notes(standings: Standings) -> Iterator[str]:
    board = standings.board
    yield "Intervals are 95%, from a seeded bootstrap over logs."
    if standings.too_few:
        yield "On so few logs they tend to be too narrow, and no spread is not certainty."
    yield "Coverage is the logs with a usable step. A log with no prediction scores 0."
    for why, logs in board.left_out.items():
        yield f"Left out: {counted(logs, 'log')} ({why})."
    for who, annotations in board.left_out_annotators.items():
        yield f"Left out by an admin: {counted(annotations, 'annotation')} (of {who})."
    if board.human and board.human.logs:
        yield (
            f"The people's row holds out each of {counted(board.human.annotations, 'annotation')} "
            f"on {counted(board.human.logs, 'log')} and scores it against the other annotators "
            "only, so a run is set against it by parity, and not down the table."
        )
    if any(run.invented for run in board.runs):
        yield "Runs marked as samples are invented. They are no model's results."
    if any(TRAINED in run.marks for run in board.runs):
        yield f"Runs marked as {TRAINED} learned from labels, unlike zero-shot runs."
    for run in board.absent:
        yield f"Not on this board: {run.name}. {run.reason}"


def _of_rows(standings: Standings) -> Iterator[str]:
    if standings.group == JUDGE:
        yield f"The judged scores, from 1 to 10, are a model's opinion. {COVERS}"
    undefined: dict[str, list[str]] = {}
    for row in standings.rows:
        facts = [*(row.run.options if row.run else ()), *row.shortfalls]
        facts += [f"{c.term.name} rests on {c.rests_on}" for c in row.cells if c.rests_on]
        if standings.group == JUDGE and row.judged:
            facts.append(row.judged)
        if facts:
            yield f"For {row.name}: {'; '.join(facts)}."
        for why in dict.fromkeys(c.statistic.reason for c in row.cells if c.applies):
            if why:
                undefined.setdefault(why, []).append(row.name)
    for why, names in undefined.items():
        yield f"Undefined for {'; '.join(names)}: {why}."


def _verdicts(standings: Standings) -> Iterator[str]:
    """Each run against the next one down, the best baseline and a held-out annotator."""
    term, runs = standings.tested, [row for row in standings.runs if row.run]
    for row, below in zip_longest(runs, runs[1:]):
        assert row.run
        gaps = {}
        if below:
            gaps[below.name] = Difference(term, row.run.against_runs[below.name][term.key])
        if row.to_baseline and standings.best_baseline:
            gaps[f"the baseline {standings.best_baseline.name}"] = row.to_baseline
        if row.run.parity.logs:
            gaps["a held-out annotator"] = Difference(term, row.run.parity.metrics[term.key])
        said = (f"against {who}, {gap.summary}" for who, gap in gaps.items())
        yield f"{term.name} of {row.name}: {'; '.join(said)}."


def _line(row: Row) -> list[str]:
    name = f"Baseline: {row.name}" if row.kind == "baseline" else row.name
    marks = f" ({'; '.join(row.marks)})" if row.marks else ""
    covered = f"{row.score.predicted:,}/{row.score.logs:,}" if row.score.logs else "–"
    return [str(row.rank or ""), name + marks, *map(_number, row.cells), covered]


def _number(cell: Cell) -> str:
    return f"{cell.value} ({cell.interval})" if cell.interval else cell.value
