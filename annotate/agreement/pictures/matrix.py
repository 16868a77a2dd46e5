"""The pairwise matrix."""

import math
from collections import Counter
from dataclasses import dataclass

from annotate.agreement.pictures.chart import Chart, Measure, Number, Row
from attribution.agreement import Agreement, PairAgreement
from attribution.agreement.glossary import OF_A_PAIR

MOST_PEOPLE = 8
SHADES = 5


@dataclass(frozen=True)
class Cell:
    pair: PairAgreement

    @property
    def row(self) -> Row:
        numbers = (
            Number(Measure(term.name, term.share), getattr(self.pair, key))
            for key, term in OF_A_PAIR.items()
        )
        return Row(" & ".join(self.pair.annotators), {"log": self.pair.logs}, tuple(numbers))

    @property
    def shade(self) -> int | None:
        value = self.pair.disagreement.value
        return None if value is None else min(SHADES - 1, math.floor(value * SHADES + 1e-9))


@dataclass(frozen=True)
class Matrix:
    """Each pair once: a line for everyone but the first, and a column for all but the last."""

    chart: Chart
    columns: list[str]
    lines: list[tuple[str, list[Cell | None]]]
    sharing: list[Cell]
    """Every pair with a log in common, whether or not the matrix has room for it."""


def matrix(agreement: Agreement) -> Matrix:
    cells = {frozenset(pair.annotators): Cell(pair) for pair in agreement.pairs}
    shared: Counter[str] = Counter()
    for pair in agreement.pairs:
        shared.update(dict.fromkeys(pair.annotators, pair.logs))
    everyone = sorted(shared, key=lambda name: (len(name), name))
    busiest = set(sorted(everyone, key=lambda name: -shared[name])[:MOST_PEOPLE])
    people = [name for name in everyone if name in busiest]
    folded = [cell for names, cell in cells.items() if not names <= busiest]
    basis = "Each pair is pooled over the logs that both submitted."
    if folded:
        basis += (
            f" The {MOST_PEOPLE} of {len(everyone):,} annotators who share the most logs are "
            f"shown; the CSV also has the other {len(everyone) - MOST_PEOPLE:,}."
        )
    chart = Chart(
        "pairs",
        "Disagreement, pair by pair",
        OF_A_PAIR["disagreement"].reading,
        basis,
        "Pair",
        tuple(cell.row for names, cell in cells.items() if names <= busiest),
        tuple(cell.row for cell in folded),
    )
    lines = [
        (
            one,
            [
                cells[frozenset((one, other))] if n < line else None
                for n, other in enumerate(people[:-1])
            ],
        )
        for line, one in enumerate(people)
    ]
    return Matrix(chart, people[:-1], lines[1:], [c for c in cells.values() if c.pair.logs])
