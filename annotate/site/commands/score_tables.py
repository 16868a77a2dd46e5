"""Scores as tables for a terminal."""

from collections.abc import Sequence

from annotate.site.commands.reporting import harmless
from annotate.site.commands.tables import Page, new_table
from attribution.counting import counted
from attribution.scoring import RunScore, Score, ScoreReport, measures
from attribution.scoring.cost import COSTS
from attribution.scoring.gaps import Gap
from attribution.scoring.glossary import BRIER, CATEGORY_ACCURACY, ECE, TERMS
from attribution.values import Statistic

_ACCURACY = TERMS[measures.STEP_ACCURACY]


def print_scores(report: ScoreReport) -> None:
    page = Page()
    split = "" if report.split is None else f' of split "{report.split}"'
    against = "the annotators' votes" if report.gold == "votes" else "the logs' own references"
    page.say(f"Scores on {counted(report.logs, 'log')}{split}, against {against}.")
    page.say_left_out(report.left_out)
    for run in report.runs:
        if run.mismatch:
            page.say(f"WARNING: {run.name}: {run.mismatch}", style="bold red")
    for show in (_means, _of_runs, _gaps, _parity, _by_samples, _coverage):
        show(page, report)
    page.finish(
        report.logs,
        "A log with no prediction scores 0. The baselines read nothing, but they rank five steps: "
        "compare a run that names only one on accuracy, not on nDCG. Among equally good runs, "
        "about one gap in 20 seems more than noise. --json has the gaps on every measure.",
    )


def print_sheet(
    caption: str,
    header: Sequence[str],
    sections: Sequence[Sequence[Sequence[str]]],
    notes: Sequence[str],
) -> None:
    """A leaderboard, whose rows are a rank, a name, numbers with intervals, and the coverage."""
    page = Page()
    page.say(caption)
    table = new_table(header[1], *(name.replace(" ", "\n", 1) for name in header[2:-1]))
    for section in sections:
        for rank, name, *numbers, coverage in section:
            label = f"{rank}. {harmless(name)}" if rank else harmless(name)
            stacked = (n.replace(" (", "\n").replace(" to ", "–").rstrip(")") for n in numbers)
            table.add_row(f"{label} ({coverage} logs)" if "/" in coverage else label, *stacked)
        table.add_section()
    page.show(table)
    for note in notes:
        page.say(note, style="dim")


def _rows(report: ScoreReport) -> list[tuple[str, Score, str | None]]:
    people = [("people, each against the others", report.human, "dim")]
    return [
        *((harmless(run.name), run, None) for run in report.runs),
        *((f"baseline: {baseline.name}", baseline, "dim") for baseline in report.baselines),
        *(people if report.human.logs else []),
    ]


def _means(page: Page, report: ScoreReport) -> None:
    titles = {
        measures.NDCG: f"{measures.NDCG} ({report.gain} gain)",
        measures.VOTE_NDCG: measures.VOTE_NDCG,
    }
    for key in (*measures.HEADLINES, measures.PRECISION, measures.RECALL):
        table = new_table(titles.get(key, TERMS[key].name), "score", "95% interval")
        for name, row, style in _rows(report):
            table.add_row(name, *page.cells(row.metrics[key], TERMS[key].write), style=style)
        page.show(table)
    within = measures.STEP_ACCURACY_WITHIN
    table = new_table("Step accuracy within (intervals: --json)", *(f"±{n}" for n in within))
    for name, row, style in _rows(report):
        values = (page.value(row.metrics[key], _ACCURACY.write) for key in within.values())
        table.add_row(name, *values, style=style)
    page.show(table)


def _of_runs(page: Page, report: ScoreReport) -> None:
    """A measure that no run has gets a line, and no table."""
    absent = []
    for key in (CATEGORY_ACCURACY, BRIER, ECE, *COSTS):
        term, found = TERMS[key], [(run, *_own_measure(run, key)) for run in report.runs]
        if all(statistic.value is None for _, statistic, _ in found):
            reasons = dict.fromkeys(str(statistic.reason) for _, statistic, _ in found)
            absent.append(f"{term.name} is undefined: {'; '.join(reasons)}.")
            continue
        table = new_table(term.name, "value", "95% interval", "logs")
        for run, statistic, logs in found:
            table.add_row(harmless(run.name), *page.cells(statistic, term.write), f"{logs:,}")
        page.show(table)
    for line in ["", *absent] if absent else ():
        page.say(line)


def _own_measure(run: RunScore, key: str) -> tuple[Statistic, int]:
    if key == CATEGORY_ACCURACY:
        return run.categories.accuracy, run.categories.logs
    if key in COSTS:
        return getattr(run.cost, key), run.cost.logs[key]
    return getattr(run.calibration, key), run.calibration.logs


def _gaps(page: Page, report: ScoreReport) -> None:
    key = _ACCURACY.key
    best = max(report.baselines, key=lambda baseline: baseline.metrics[key].value or 0)
    table = new_table("Gaps in step accuracy", "points", "95% interval", "the first is")
    for run in report.runs:
        gap = run.against_baselines[best.name][key]
        table.add_row(f"{harmless(run.name)}\n less baseline: {best.name}", *_gap(page, gap))
    ranked = sorted(report.runs, key=lambda run: -(run.metrics[key].value or 0))
    for other in ranked[1:]:
        names = f"{harmless(ranked[0].name)}\n less {harmless(other.name)}"
        table.add_row(names, *_gap(page, ranked[0].against_runs[other.name][key]))
    page.show(table)


def _parity(page: Page, report: ScoreReport) -> None:
    human = report.human
    if not human.logs:
        page.say("")
        page.say(f"Human parity is undefined: {human.metrics[_ACCURACY.key].reason}.")
        return
    table = new_table("Step accuracy less people's", "points", "95% interval", "the run is")
    for run in report.runs:
        table.add_row(harmless(run.name), *_gap(page, run.parity.metrics[_ACCURACY.key]))
    page.show(table)
    page.say(
        f"Each of {counted(human.annotations, 'annotation')} on {counted(human.logs, 'log')} is "
        "held out, and that person and the run are scored against the others. Compare a run with "
        "people here, and not with their row above.",
        style="dim",
    )


def _gap(page: Page, gap: Gap) -> tuple[str, ...]:
    return (*page.cells(gap.difference, _ACCURACY.gap), gap.verdict)


def _by_samples(page: Page, report: ScoreReport) -> None:
    table = new_table("Step accuracy by samples", "samples", "score", "95% interval", "tokens")
    for run in report.runs:
        for size in run.by_samples:
            table.add_row(
                harmless(run.name) if size.samples == 1 else "",
                f"{size.samples:,}",
                *page.cells(size.metrics[_ACCURACY.key], _ACCURACY.write),
                page.value(size.tokens, TERMS["tokens"].write),
            )
    page.show(table)


def _coverage(page: Page, report: ScoreReport) -> None:
    table = new_table(
        "Coverage of the logs", "with a\nusable step", "with several\nsamples", "failed\nsamples"
    )
    for run in report.runs:
        table.add_row(
            harmless(run.name),
            f"{run.predicted:,} of {run.logs:,}",
            f"{run.coverage.pooled_logs:,}",
            f"{sum(run.coverage.failed_samples.values()):,}",
        )
    page.show(table)
