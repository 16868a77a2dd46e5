"""Scores and agreement as tables that stay whole at 80 columns and in a pipe."""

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
from attribution.scoring import Score, ScoreReport, measures
from attribution.values import Statistic

__all__ = ["print_agreement", "print_scores"]

Style = Callable[[float], str]

_WIDTH = 80
_FEW_LOGS = 20
_decimal: Style = "{:.3f}".format
_percent: Style = "{:.1%}".format


def print_scores(report: ScoreReport) -> None:
    page = _Page()
    split = "" if report.split is None else f' of split "{report.split}"'
    against = "the annotators' votes" if report.gold == "votes" else "the logs' own references"
    page.say(f"Scores on {counted(report.logs, 'log')}{split}, against {against}.")
    page.say_left_out(report.left_out)
    for run in report.runs:
        if run.mismatch:
            page.say(f"WARNING: {run.name}: {run.mismatch}", style="bold red")

    def compare(columns: list[str], cells: Callable[[Score], Iterable[str]]) -> None:
        table = _table(*columns)
        for run in report.runs:
            table.add_row(harmless(run.name), *cells(run))
        for baseline in report.baselines:
            table.add_row(f"baseline: {baseline.name}", *cells(baseline), style="dim")
        page.show(table)

    def compare_on(metric: str, title: str, style: Style) -> None:
        compare(
            [title, "score", "95% interval"], lambda row: page.cells(row.metrics[metric], style)
        )

    compare_on(measures.NDCG, f"{measures.NDCG} ({report.gain} gain)", _decimal)
    compare_on(measures.VOTE_NDCG, measures.VOTE_NDCG, _decimal)
    compare_on(measures.STEP_ACCURACY, "Step accuracy", _percent)
    compare_on(measures.AGENT_ACCURACY, "Agent accuracy", _percent)
    within = measures.STEP_ACCURACY_WITHIN
    compare(
        ["Step accuracy within (intervals: --json)", *(f"±{distance}" for distance in within)],
        lambda row: [page.value(row.metrics[metric], _percent) for metric in within.values()],
    )

    coverage = _table("Coverage of the logs", "with a\nusable step", "with several\nsamples")
    for run in report.runs:
        usable = f"{run.predicted:,} of {run.logs:,}"
        coverage.add_row(harmless(run.name), usable, f"{run.coverage.pooled_logs:,}")
    page.show(coverage)
    page.finish(
        report.logs,
        "A log with no prediction scores 0. The baselines read nothing, but they rank five steps: "
        "compare a run that names only one on accuracy, not on nDCG.",
    )


def print_agreement(agreement: Agreement, charts: Iterable[Chart] = (), filters: str = "") -> None:
    page = _Page()
    page.say(
        f"Agreement on {counted(agreement.steps, 'step')} of {counted(agreement.logs, 'log')} "
        "with at least two annotations."
    )
    if filters:
        page.say(f"Filters: {filters}.")
    page.say_left_out(agreement.left_out)

    overall = _table("All annotators", "value", "95% interval")
    for key, term in OF_EVERYONE.items():
        style = _percent if term.share else _decimal
        overall.add_row(term.name, *page.cells(getattr(agreement, key), style))
    page.show(overall)
    for term in OF_EVERYONE.values():
        page.say(f"{term.name}: {term.reading}", style="dim")

    pairs = _table("Pair", "logs", "Disagreement", "Jaccard distance", "Cohen's kappa")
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


def _print_chart(page: "_Page", chart: Chart) -> None:
    table = _table(chart.title, "measure", "value", "95% interval")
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


class _Page:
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


def _table(names: str, *numbers: str) -> Table:
    """Long names fold onto more lines, so that no name and no number is ever cut."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(names, overflow="fold")
    for header in numbers:
        table.add_column(header, justify="right", no_wrap=True)
    return table
