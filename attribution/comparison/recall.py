"""How many of the marked steps a run names: in all, and by consensus, category and log length."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from attribution.comparison.cases import Case
from attribution.comparison.findings import (
    FEWEST_TO_CLAIM,
    OTHERS,
    Bars,
    Finding,
    Group,
    direction,
    percent,
)
from attribution.comparison.one_log import MarkedStep
from attribution.counting import counted
from attribution.intervals import Floats, Label, SparseBootstrap, ratio

_MOST_CATEGORIES = 15
_NO_CATEGORY = "(no category)"
_ALL = "Marked steps"
_PARTS = 10**9  # the bootstrap adds whole numbers, and a chance is a fraction of a step
_NONE = "no step is marked"


class _Recall:
    """Marked steps under names. A step may have several."""

    def __init__(
        self,
        chart: str,
        cases: Sequence[Case],
        bars: Bars,
        names_of: Callable[[Case, MarkedStep], Iterable[str]],
    ) -> None:
        self._chart, self._bars = chart, bars
        rows = []
        for case in cases:
            row: Counter[Label] = Counter()
            named = {each.step for each in case.run.steps}
            for marked in case.people.steps:
                found = marked.step in named
                for name in set(names_of(case, marked)):
                    row["marked", name] += 1
                    row["found", name] += found
                    row["chance", name] += round(_PARTS * len(named) / case.length)
                    bars.add(case.log.id, chart, name, "found" if found else "missed")
            rows.append(row)
        self._counts = SparseBootstrap(rows)

    def share(self, what: str, name: str) -> Floats:
        part = self._counts.sums((what, name)) / (_PARTS if what == "chance" else 1)
        return ratio(part, self._counts.sums(("marked", name)))

    def group(self, name: str) -> Group:
        numbers = {
            key: self._counts.estimate(self.share(what, name), undefined=_NONE)
            for key, what in (("recall", "found"), ("chance", "chance"))
        }
        steps = self._counts.total(("marked", name))
        return self._bars.group(self._chart, name, numbers, "found", "missed", steps=steps)

    def believes(self, difference: Floats, *groups: Group) -> int:
        found, missed = (sum(group.parts[side].logs for group in groups) for side in (0, 1))
        gap = self._counts.estimate(difference, undefined=_NONE)
        return direction(gap, min(found, missed))

    def contrast(self, groups: Sequence[Group], where: str, otherwise: str) -> str:
        """The first and the last of the groups that have logs enough."""
        large = [group for group in groups if group.logs >= FEWEST_TO_CLAIM]
        if len(large) < 2:
            return f"Fewer than two {otherwise} have {FEWEST_TO_CLAIM} logs, so none are compared."
        one, other = large[0], large[-1]
        gap = self.share("found", one.name) - self.share("found", other.name)
        verdict = "is more than noise" if self.believes(gap, one, other) else "could be noise"
        return (
            f"It finds {percent(one.numbers['recall'])} of the marked steps "
            f"{where.format(one.name)} and {percent(other.numbers['recall'])} "
            f"{where.format(other.name)}; the gap {verdict}."
        )


def overall(cases: Sequence[Case], bars: Bars) -> Finding:
    recall = _Recall("recall", cases, bars, lambda case, step: [_ALL])
    group = recall.group(_ALL)
    marked, named = group.steps or 0, sum(len(case.run.steps) for case in cases)
    found = sum(len(case.run.found or ()) for case in cases)
    most = sum(min(len(case.run.steps), len(case.people.steps)) for case in cases)
    lead = recall.believes(recall.share("found", _ALL) - recall.share("chance", _ALL), group)
    verdict = {1: "more than", -1: "fewer than", 0: "not clearly more or fewer than"}[lead]
    beside = f", {verdict} it would by chance" * (len(cases) >= FEWEST_TO_CLAIM)
    ceiling = (
        f"It names {named / len(cases):.1f} steps a log and the gold has "
        f"{marked / len(cases):.1f}, so it could find at most {most / marked:.1%} of them. "
    )
    return Finding(
        sentence=f"It finds {found:,} of the {counted(marked, 'marked step')}{beside}.",
        logs=len(cases),
        basis=f"On {counted(len(cases), 'log')}. It also names "
        f"{counted(named - found, 'step')} that the gold does not. A step is found if any sample "
        "names it. Steps are pooled here; the leaderboard’s recall is a mean over logs.",
        caution=ceiling * (most < marked) + "By chance: as many steps of each log, at random.",
        groups=(group,),
    )


def by_consensus(cases: Sequence[Case], bars: Bars) -> Finding:
    if cases[0].people.annotators is None:
        return Finding(sentence="Undefined: references are no votes, so they have no consensus.")
    levels = {(s.votes or 0, c.people.annotators or 1) for c in cases for s in c.people.steps}
    ordered = sorted(levels, key=lambda level: (-Fraction(*level), -level[1]))
    recall = _Recall(
        "consensus", cases, bars, lambda case, step: [_level(step.votes, case.people.annotators)]
    )
    groups = [recall.group(_level(*level)) for level in ordered]
    # A lone annotator agrees with nobody.
    shared = [group for group, (_, readers) in zip(groups, ordered, strict=True) if readers > 1]
    return Finding(
        sentence=recall.contrast(shared, "with {}", "levels of consensus"),
        logs=len(cases),
        basis=f"On {counted(len(cases), 'log')}. A log counts at each level that it has a step at.",
        caution="Steps with few votes gather in logs with many marks, where a run that names "
        "few steps must miss most.",
        groups=tuple(groups),
    )


def by_category(cases: Sequence[Case], bars: Bars) -> Finding:
    used = Counter(name for c in cases for step in c.people.steps for name in _categories(step))
    if not used:
        return Finding(sentence="Undefined: no marked step has a category.")
    common = sorted(used, key=lambda name: (-used[name], name))[:_MOST_CATEGORIES]

    def names_of(case: Case, step: MarkedStep) -> list[str]:
        return [name if name in common else OTHERS for name in _categories(step)] or [_NO_CATEGORY]

    recall = _Recall("category", cases, bars, names_of)
    rest = [name for name in (OTHERS, _NO_CATEGORY) if bars.count("category", name)]
    groups = [recall.group(name) for name in dict.fromkeys([*common, *rest])]
    return Finding(
        sentence=_extremes([group for group in groups if group.name in common]),
        logs=len(cases),
        basis=f"On {counted(len(cases), 'log')}. A step counts under each category that someone "
        "gave it, whatever the run called it.",
        caution="A failure that repeats through a log adds many steps, of which a run that names "
        "one can find only one.",
        groups=tuple(groups),
    )


def by_length(cases: Sequence[Case], bars: Bars) -> Finding:
    lengths = sorted(case.length for case in cases)
    # Quarters of the logs, as nearly as equal lengths allow.
    ends = sorted({lengths[-(-len(lengths) * quarter // 4) - 1] for quarter in range(1, 5)})
    starts = [lengths[0], *(lengths[bisect_left(lengths, end + 1)] for end in ends[:-1])]
    names = [
        counted(end, "step") if start == end else f"{start:,} to {end:,} steps"
        for start, end in zip(starts, ends, strict=True)
    ]
    recall = _Recall("length", cases, bars, lambda case, _: [names[bisect_left(ends, case.length)]])
    groups = [recall.group(name) for name in names]
    return Finding(
        sentence=recall.contrast(groups, "in logs of {}", "ranges of length"),
        logs=len(cases),
        basis=f"On {counted(len(cases), 'log')}, in quarters as nearly as equal lengths allow.",
        caution="Any guess does worse in a longer log, so read each bar against its chance.",
        groups=tuple(groups),
    )


def _level(votes: int | None, annotators: int | None) -> str:
    return f"{votes} of {counted(annotators or 0, 'vote')}"


def _categories(step: MarkedStep) -> set[str]:
    return {view.category for view in step.perspectives if view.category}


def _extremes(groups: Sequence[Group]) -> str:
    """They are picked after the fact, so they are held to more: intervals that do not meet."""
    large = [group for group in groups if group.logs >= FEWEST_TO_CLAIM]
    if len(large) < 2:
        return f"Fewer than two categories have {FEWEST_TO_CLAIM} logs, so none are compared."
    worst, *_, best = sorted(large, key=lambda group: group.numbers["recall"].value or 0)
    if _reach(best)[0] <= _reach(worst)[1]:
        return f"Of the {len(large)} categories with enough logs, none is clearly found more often."
    return (
        f"It finds {percent(best.numbers['recall'])} of the steps marked {best.name}, "
        f"clearly more than the {percent(worst.numbers['recall'])} of those marked {worst.name}."
    )


def _reach(group: Group) -> tuple[float, float]:
    """Where no log went the other way the bootstrap has no spread; the rule of three stands in."""
    recall = group.numbers["recall"]
    if recall.low is None or recall.high is None:
        return 0, 1
    slack = 3 / group.logs if recall.low == recall.high else 0
    return recall.low - slack, recall.high + slack
