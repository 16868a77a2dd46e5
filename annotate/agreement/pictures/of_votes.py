"""The pictures of how far people agree."""

from annotate.agreement.pictures.chart import Chart, Measure, Number, Row
from attribution.agreement.panels import MP_BENCH_SHARES, Panel
from attribution.agreement.report import Totals
from attribution.counting import counted
from attribution.values import Statistic


def votes(report: Totals) -> Chart:
    marked = sum(report.votes.values())
    sizes = ", ".join(
        f"{counted(panel.logs, 'log')} with {panel.annotations} annotations"
        for panel in report.panels
    )
    share = Measure("Share of marked steps")
    rows = tuple(
        Row(counted(int(n), "vote"), {"step": steps}, (Number(share, report.vote_shares[n]),))
        for n, steps in report.votes.items()
    )
    return Chart(
        "votes",
        "Marked steps, by votes",
        "A step with one vote is one person’s view, not a mistake.",
        f"On {counted(marked, 'marked step')}, of {sizes}." if marked else "Nobody marked a step.",
        "Votes",
        rows if marked else (),
    )


def beside_mp_bench(report: Totals) -> Chart:
    panel = next((panel for panel in report.panels if panel.annotations == 3), None)
    ours, theirs = Measure("This study"), Measure("MP-Bench")
    rows = []
    for n, published in MP_BENCH_SHARES.items():
        share = panel.vote_shares[n] if panel else Statistic.undefined("no log has 3 annotations")
        numbers = Number(ours, share), Number(theirs, Statistic(value=published), quoted=True)
        rows.append(Row(f"{n} of 3 votes", {"step": panel.votes[n]} if panel else {}, numbers))
    logs = panel.logs if panel else 0
    narrowed = report.filters.agent is not None or report.filters.category is not None
    return Chart(
        "mp-bench",
        "Votes, beside MP-Bench’s",
        "The larger the share with one vote, the more the annotators’ views differ.",
        f"Like with like: only logs with exactly three annotations count, {logs:,} of "
        f"{report.logs:,} here. MP-Bench’s shares are from its paper (arXiv 2603.25001)"
        f"{', for all agents and categories' * narrowed}.",
        "Votes",
        tuple(rows),
    )


def nearness(report: Totals) -> Chart:
    found = report.nearness
    seen, chance = Measure("Observed"), Measure("By chance")
    beyond = Measure("Beyond chance", drawn=False)
    rows = tuple(
        Row(
            f"Within {counted(near.within, 'step')}",
            {"difference": near.differences},
            (
                Number(seen, near.share),
                Number(chance, near.by_chance),
                Number(beyond, near.beyond_chance),
            ),
        )
        for near in found.distances
    )
    return Chart(
        "nearness",
        "Disagreement that is a step or two apart",
        "Where one of a pair marked a step and the other did not, how often the other marked one "
        "close by.",
        f"On {counted(found.differences, 'difference')}. Chance moves the mark to any step that "
        "the other left unmarked, and is high in short logs."
        if found.differences
        else "No two annotators differ on a step.",
        "Distance",
        rows if found.differences else (),
    )


def added(report: Totals) -> Chart:
    panels = sorted(report.panels, key=lambda panel: (-panel.logs, -panel.annotations))
    basis = "No log counts."
    if panels:
        logs, others = panels[0].logs, report.logs - panels[0].logs
        basis = (
            f"On the {counted(logs, 'log')} with exactly {panels[0].annotations} annotations, "
            "averaged over every order of arrival. The estimate supposes one more person like "
            "these. It tends to be low; expect no more than the last one added."
        )
        if others:
            basis += f" The CSV and JSON also have {counted(others, 'log')} with another number."
    return Chart(
        "added",
        "What each further annotator added",
        "Steps that nobody earlier had marked: if the last adds few, another buys little.",
        basis,
        "Arrival",
        tuple(row for panel in panels[:1] for row in _additions(panel)),
        tuple(row for panel in panels[1:] for row in _additions(panel)),
    )


def _additions(panel: Panel) -> list[Row]:
    new = Measure("New steps a log", share=False)
    estimate = Measure("Estimate, not measured", share=False)
    share = Measure("Share of marked steps", drawn=False)
    size, logs = panel.annotations, {"log": panel.logs}
    return [
        *(
            Row(
                f"{_ordinal(each.place)} annotator of {size}",
                logs,
                (Number(new, each.steps_a_log), Number(share, each.share)),
            )
            for each in panel.added
        ),
        Row(
            f"{_ordinal(size + 1)} annotator (estimate)", logs, (Number(estimate, panel.one_more),)
        ),
    ]


def _ordinal(number: int) -> str:
    last = 0 if 11 <= number % 100 <= 13 else number % 10
    return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(last, "th")
