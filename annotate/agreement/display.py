"""A report, arranged for the templates."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.http import QueryDict

from annotate.agreement.pictures.chart import Chart, Number, Row
from attribution.agreement import Agreement, Filters
from attribution.agreement.glossary import OF_EVERYONE, Term
from attribution.values import Statistic


@dataclass(frozen=True)
class Bar:
    """Its lengths are percentages of the chart's width, as SVG attributes take them."""

    number: Number
    series: int
    length: str
    low: str
    high: str


def bars(chart: Chart) -> list[tuple[Row, list[Bar]]]:
    if not chart.rows:
        return []
    end, series = chart.ticks[-1], chart.series

    def bar(number: Number) -> Bar:
        found = number.statistic
        lengths = (
            "" if x is None else f"{x / end:.2%}" for x in (found.value, found.low, found.high)
        )
        return Bar(number, series.index(number.measure), *lengths)

    return [(row, [bar(number) for number in row.bars]) for row in chart.rows]


def statistics(agreement: Agreement) -> list[tuple[Term, Statistic]]:
    return [(term, getattr(agreement, key)) for key, term in OF_EVERYONE.items()]


def selects(choices: dict[str, list[str]], query: QueryDict) -> list[tuple[str, list[str], str]]:
    """Each with its choice, which stays on offer even if it was typed into the address."""
    found = []
    for name, options in choices.items():
        chosen = query.get(name, "")
        found.append((name, options if chosen in ("", *options) else [*options, chosen], chosen))
    return found


def query_string(filters: Filters) -> str:
    chosen = filters.model_dump(exclude_none=True)
    return f"?{urlencode(chosen)}" if chosen else ""
