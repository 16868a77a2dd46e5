"""Which categories are used, and which two are given to the same step."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from attribution.agreement.filters import CountedLog
from attribution.intervals import Label, SparseBootstrap
from attribution.values import Statistic, Value

_MARKS, _UNCATEGORISED, _PAIRS, _SAME = ("marks",), ("uncategorised",), ("pairs",), ("same",)
_NO_MARKS = "no mark has a category"


class CategoryShare(Value):
    name: str
    marks: int
    share: Statistic


class Confusion(Value):
    categories: tuple[str, str]
    pairs: int
    share: Statistic


class CategoryUse(Value):
    """`marks` have a category. `pairs` are two such marks on one step. The commonest come first."""

    marks: int
    uncategorised: int
    shares: tuple[CategoryShare, ...]
    pairs: int
    same_pairs: int
    same_category: Statistic
    confusions: tuple[Confusion, ...]


def measure_categories(logs: Sequence[CountedLog], *, only_one: bool) -> CategoryUse:
    """`only_one` says that a filter took the other categories away, so that none could differ."""
    counts = SparseBootstrap(map(_count, logs))
    commonest = sorted(counts.labels, key=lambda label: -counts.total(label))
    no_pairs = "no step has two marks with a category"
    return CategoryUse(
        marks=counts.total(_MARKS),
        uncategorised=counts.total(_UNCATEGORISED),
        shares=tuple(
            CategoryShare(
                name=label[1],
                marks=counts.total(label),
                share=counts.ratio(label, _MARKS, undefined=_NO_MARKS),
            )
            for label in commonest
            if label[0] == "category"
        ),
        pairs=counts.total(_PAIRS),
        same_pairs=counts.total(_SAME),
        same_category=Statistic.undefined("the filter keeps only one category")
        if only_one
        else counts.ratio(_SAME, _PAIRS, undefined=no_pairs),
        confusions=tuple(
            Confusion(
                categories=(label[1], label[2]),
                pairs=counts.total(label),
                share=counts.ratio(label, _PAIRS, undefined=no_pairs),
            )
            for label in commonest
            if label[0] == "confused"
        ),
    )


def _count(log: CountedLog) -> Counter[Label]:
    labels: list[Label] = []
    by_step: defaultdict[int, list[str]] = defaultdict(list)
    for marked in log.marks.values():
        for step, category in marked.items():
            if category:
                labels += [_MARKS, ("category", category)]
                by_step[step].append(category)
            else:
                labels.append(_UNCATEGORISED)
    for given in by_step.values():
        for one, other in combinations(sorted(given), 2):
            labels += [_PAIRS, _SAME if one == other else ("confused", one, other)]
    return Counter(labels)
