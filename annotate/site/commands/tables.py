"""Tables that stay whole at 80 columns and in a pipe, and agreement set out in them."""

import math
from collections.abc import Callable, Iterable, Mapping

from rich import box
from rich.console import Console
from rich.table import Table

from annotate.agreement.pictures.chart import Chart
from annotate.site.commands.reporting import harmless
from attribution.agreement import Agreement
from attribution.agreement.glossary import OF_A_PAIR, OF_EVERYONE
from attribution.counting import counted
from attribution.values import Statistic

Style = Callable[[float], str]

_WIDTH = 80
_FEW_LOGS = 20
_decimal: Style = "{:.3f}".format
_percent: Style = "{:.1%}".format


def print_agreement(agreement: Agreement, charts: Iterable[Chart] = (), filters: str = "") -> None:
    page = Page()
    page.say(
        f"Agreement on {counted(agreement.steps, 'step')} of {counted(agreement.logs, 'log')} "
        "with at least two annotations."
    )
    if filters:
        page.say(f"Filters: {filters}.")
    page.say_left_out(agreement.left_out)

    overall = new_table("All annotators", "value", "95% interval")
    for key, term in OF_EVERYONE.items():
        style = _percent if term.share else _decimal
        overall.add_row(term.name, *page.cells(getattr(agreement, key), style))
    page.show(overall)
    for term in OF_EVERYONE.values():
        page.say(f"{term.name}: {term.reading}", style="dim")

    pairs = new_table("Pair", "logs", "Disagreement", "Jaccard distance", "Cohen's kappa")
    pairs.show_lines = True
    for pair in agreement.pairs:
        statistics = (pair.disagreement, pair.jaccard_distance, pair.cohen_kappa)
        pairs.add_row(
            "\n& ".join(map(harmless, pair.annotators)),
            f"{pair.logs:,}",
            *("\n".join(page.cells(statistic, _decimal)) for statistic in statistics),
        )
    page.show(pairs)
    for term in OF_A_PAIR.values() if agreement.pairs else ():
        page.say(f"{term.name}: {term.reading}", style="dim")
    for chart in charts:
        _print_chart(page, chart)
    page.finish(
        min((pair.logs for pair in agreement.pairs if pair.logs > 1), default=agreement.logs),
        "Where failures are rare, alpha and kappa run low: read them beside raw agreement and "
        "prevalence. A pair's numbers rest on the logs that both submitted.",
    )


def _print_chart(page: "Page", chart: Chart) -> None:
    table = new_table(chart.title, "measure", "value", "95% interval")
    for row in chart.rows:
        label = f"{harmless(row.label)} ({row.tally})" if row.tally else harmless(row.label)
        cells = [
            (number.measure.name, number.value, number.interval)
            if number.quoted
            else (number.measure.name, *page.cells(number.statistic, number.measure.write))
            for number in row.numbers
        ]
        table.add_row(label, *("\n".join(column) for column in zip(*cells, strict=True)))
    page.show(table)
    page.say(f"{chart.reading if chart.rows else chart.title + '.'} {chart.basis}", style="dim")


class Page:
    """Standard output, with footnotes for the numbers that need one."""

    def __init__(self) -> None:
        # Names come from users, so nothing in them may be read as markup or an emoji code.
        self._console = Console(markup=False, emoji=False, highlight=False)
        self._console.width = max(self._console.width, _WIDTH)
        self._footnotes: dict[str, int] = {}

    def say(self, text: str, style: str | None = None) -> None:
        self._console.print(harmless(text), style=style)

    def say_left_out(self, left_out: Mapping[str, int]) -> None:
        for reason, logs in left_out.items():
            self.say(f"Left out: {counted(logs, 'log')} ({reason}).")

    def show(self, table: Table) -> None:
        if table.row_count:
            self._console.line()
            self._console.print(table)

    def value(self, statistic: Statistic, style: Style) -> str:
        if statistic.value is None:
            return self._footnote(f"Undefined: {statistic.reason}.")
        return style(statistic.value)

    def cells(self, statistic: Statistic, style: Style) -> tuple[str, str]:
        """The value, and its interval."""
        if statistic.value is None:
            return "undefined", self.value(statistic, style)
        if statistic.low is None or statistic.high is None:
            interval = "none " + self._footnote("Too few logs, or too few marks, for an interval.")
        elif math.isclose(statistic.low, statistic.high, abs_tol=1e-12):
            interval = "no spread " + self._footnote(
                "The resamples all give this value, which does not make it certain."
            )
        else:
            interval = f"{style(statistic.low)} to {style(statistic.high)}"
        return style(statistic.value), interval

    def finish(self, fewest_logs: int, advice: str) -> None:
        self._console.line()
        for text, number in self._footnotes.items():
            self.say(f"[{number}] {text}")
        self.say(advice)
        self.say("Intervals are 95%, from a seeded bootstrap over logs.")
        if 1 < fewest_logs < _FEW_LOGS:
            self.say(f"Those that rest on fewer than {_FEW_LOGS} logs tend to be too narrow.")

    def _footnote(self, text: str) -> str:
        return f"[{self._footnotes.setdefault(text, len(self._footnotes) + 1)}]"


def new_table(names: str, *numbers: str) -> Table:
    """Long names fold onto more lines, so that no name and no number is ever cut."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(names, overflow="fold")
    for header in numbers:
        table.add_column(header, justify="right", no_wrap=True)
    return table
