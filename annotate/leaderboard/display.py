"""What the page sets out beside the table."""

from dataclasses import dataclass

from annotate.leaderboard import columns
from annotate.leaderboard.boards import BoardRun
from annotate.leaderboard.columns import Cell
from annotate.leaderboard.standings import Row, Standings
from annotate.leaderboard.verdicts import Difference
from attribution.scoring.glossary import Term
from attribution.scoring.measures import METRICS


@dataclass(frozen=True)
class Duel:
    first: BoardRun
    second: BoardRun
    sentence: str
    differences: list[Difference]
    """Empty where a run was chosen twice."""

    @property
    def marks(self) -> list[str]:
        runs = {"first": self.first, "second": self.second}
        return [f"{which}: {mark}" for which, run in runs.items() for mark in run.marks]


@dataclass(frozen=True)
class ParityLine:
    row: Row
    run: Cell
    people: Cell
    difference: Difference


def duel(standings: Standings, first_id: str | None, second_id: str | None) -> Duel | None:
    """The two leaders, unless others on this board are chosen."""
    runs = {str(row.run.id): row.run for row in standings.runs if row.run}
    if len(runs) < 2:
        return None
    first = runs.get(first_id or "") or next(iter(runs.values()))
    second = runs.get(second_id or "") or next(run for run in runs.values() if run is not first)
    if first is second:
        return Duel(first, second, "Choose two different runs.", [])
    gaps, tested = first.against_runs[second.name], standings.tested
    terms = [term for term in columns.GROUPS[columns.group_of(tested)] if term.key in METRICS]
    sentence = Difference(tested, gaps[tested.key]).sentence(first.name, second.name)
    return Duel(first, second, sentence, [Difference(term, gaps[term.key]) for term in terms])


def parity(standings: Standings) -> list[ParityLine]:
    return [
        parity_line(row, row.run, standings.tested)
        for row in standings.runs
        if row.run and row.run.parity.logs
    ]


def parity_line(row: Row, run: BoardRun, term: Term) -> ParityLine:
    found, logs = run.parity.metrics[term.key], run.parity.logs
    return ParityLine(
        row, Cell(term, found.run, logs), Cell(term, found.people, logs), Difference(term, found)
    )


def groups(standings: Standings) -> dict[str, list[Term]]:
    """The judge's only where it has been asked."""
    judged = standings.group == columns.JUDGE or any(run.opinion for run in standings.board.runs)
    return {name: each for name, each in columns.GROUPS.items() if judged or name != columns.JUDGE}
