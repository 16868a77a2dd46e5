"""The pictures of what was marked, which a few logs would give away."""

from collections.abc import Sequence

from annotate.agreement.pictures.chart import Chart, Measure, Number, Row
from attribution.agreement.blame import Blame
from attribution.agreement.categories import CategoryUse
from attribution.counting import counted

MOST_ROWS = 10


def categories(use: CategoryUse) -> Chart:
    share = Measure("Share of marks")
    rows = tuple(
        Row(each.name, {"mark": each.marks}, (Number(share, each.share),)) for each in use.shares
    )
    basis = f"On {counted(use.marks, 'mark')} with a category." if rows else "No mark has one."
    if rows and use.uncategorised:
        basis += f" Left out: {counted(use.uncategorised, 'mark')} without one."
    return Chart(
        "categories",
        "Categories",
        "How often each kind of failure was named.",
        basis + _folding(rows, "categories"),
        "Category name",
        rows[:MOST_ROWS],
        rows[MOST_ROWS:],
    )


def confusions(use: CategoryUse) -> Chart:
    share = Measure("Share of pairs of marks")
    same = Row("The same category", {"pair": use.same_pairs}, (Number(share, use.same_category),))
    mixed = tuple(
        Row(" ↔ ".join(each.categories), {"pair": each.pairs}, (Number(share, each.share),))
        for each in use.confusions
    )
    undefined = use.same_category.reason
    return Chart(
        "confusions",
        "Categories that get confused",
        "When two people marked the same step, which categories they gave it.",
        f"Undefined: {undefined}."
        if undefined
        else f"On {counted(use.pairs, 'pair')} of marks on one step, both with a category."
        + _folding(mixed, "mixtures"),
        "Categories",
        () if undefined else (same, *mixed[:MOST_ROWS]),
        mixed[MOST_ROWS:],
    )


def agents(blamed: Sequence[Blame], withheld: int = 0) -> Chart:
    rows = tuple(map(_blame, blamed))
    basis = "A mark blames the speaker of its step." + _folding(rows, "agents")
    if withheld:
        basis += f" Withheld while you could still label: {counted(withheld, 'rare agent')}."
    return Chart(
        "agents",
        "Who is blamed, and who speaks",
        "An agent is blamed more than it speaks if its share of marks is above its share of steps.",
        basis,
        "Agent name",
        rows[:MOST_ROWS],
        rows[MOST_ROWS:],
    )


def positions(parts: Sequence[Blame]) -> Chart:
    marks = sum(part.marks for part in parts)
    return Chart(
        "positions",
        "Where in a log failures fall",
        "Failures gather where the share of the marks is larger than the share of the steps.",
        f"On {counted(marks, 'mark')}. Each log is cut into fifths by its own length.",
        "Part of the log",
        tuple(map(_blame, parts)),
    )


def _blame(blame: Blame) -> Row:
    return Row(
        blame.name,
        {"mark": blame.marks, "step": blame.steps, "log": blame.logs},
        (
            Number(Measure("Share of marks"), blame.share_of_marks),
            Number(Measure("Share of steps"), blame.share_of_steps),
            Number(Measure("Ratio", share=False, drawn=False), blame.ratio),
        ),
    )


def _folding(rows: Sequence[Row], nouns: str) -> str:
    if len(rows) <= MOST_ROWS:
        return ""
    return (
        f" The top {MOST_ROWS} of {len(rows):,} {nouns} are shown; the other "
        f"{len(rows) - MOST_ROWS:,} are in the CSV and JSON."
    )
