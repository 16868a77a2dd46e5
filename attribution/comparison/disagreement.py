"""How much a run's samples differ from each other, beside how much the annotators do."""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

import numpy as np

from attribution.comparison.cases import Case
from attribution.comparison.findings import (
    FEWEST_TO_CLAIM,
    Bars,
    Finding,
    Group,
    direction,
    percent,
)
from attribution.counting import counted
from attribution.intervals import Bootstrap, Floats, ratio
from attribution.labels import GoldLog
from attribution.pooling import disagreement, marked_by

Marks = Sequence[frozenset[int]]

_MEASURES = ("Disagreement", "Jaccard distance")
_MORE, _LESS = "samples differ more", "annotators differ more"
_ONE_SAMPLE = "the run has no log with two answered samples"
_NO_VOTES = "references are no votes, so there are no annotators to compare"
_ONE_READER = "no log has two annotations"
_APART = "no log has both two annotations and two answered samples"
_NO_STEP = "no step is named"


def marked_by_people(case: Case) -> Marks:
    steps = case.people.steps
    return [
        frozenset(s.step for s in steps if any(v.annotator == name for v in s.perspectives))
        for name in (case.log.annotators if isinstance(case.log, GoldLog) else ())
    ]


def disagreements(cases: Sequence[Case], bars: Bars) -> Finding:
    marks = {
        "samples": _with_pairs({case.log.id: marked_by(case.samples) for case in cases}),
        "annotators": _with_pairs({case.log.id: marked_by_people(case) for case in cases}),
    }
    no_people = _NO_VOTES if cases[0].people.annotators is None else _ONE_READER
    why = {"samples": _ONE_SAMPLE, "annotators": no_people}
    sides = [side for side in marks if marks[side]]
    if not sides:
        return Finding(sentence=f"Undefined: {_ONE_SAMPLE}, and {no_people}.")
    logs = sorted(set.intersection(*(set(marks[side]) for side in sides)))
    if not logs:
        return Finding(sentence=f"Undefined: {_APART}.")

    table = np.array([[n for side in sides for n in _counts(marks[side][log])] for log in logs])
    bootstrap = Bootstrap(table)

    def group(place: int, name: str) -> Group:
        def of(side: int, sums: Floats) -> Floats:
            return ratio(sums[:, 3 * side], sums[:, 3 * side + 1 + place])

        def gap(sums: Floats) -> Floats:
            return of(0, sums) - of(1, sums)

        numbers = {
            side: bootstrap.ratio(3 * n, 3 * n + 1 + place, undefined=_NO_STEP)
            for n, side in enumerate(sides)
        }
        paired = len(sides) == 2
        if paired:
            numbers["difference"] = bootstrap.estimate(gap, undefined=_NO_STEP)
        for log, apart in zip(logs, gap(table) if paired else [0.0] * len(logs), strict=True):
            part = _MORE if apart > 1e-9 else _LESS if apart < -1e-9 else ""
            bars.add(log, "disagreement", name, part)
        return bars.group("disagreement", name, numbers, *([_MORE, _LESS] if paired else []))

    groups = [group(place, name) for place, name in enumerate(_MEASURES)]
    sizes = {side: fmean(len(marks[side][log]) for log in logs) for side in sides}
    if len(sides) == 2:
        sentence = _sentence(groups, alike=sizes["samples"] == sizes["annotators"])
    else:
        [missing] = set(why) - set(sides)
        sentence = f"Only the {sides[0]}’ disagreement is defined: {why[missing]}."
    rest = len(cases) - len(logs)
    return Finding(
        sentence=sentence,
        logs=len(logs),
        basis=f"On {counted(len(logs), 'log')}, with "
        + " and ".join(f"{size:.1f} {side}" for side, size in sizes.items())
        + " a log. Steps named by exactly one of a pair, over steps named by anyone "
        "(disagreement) or by either of the two (Jaccard), pooled over the logs."
        + f" Left out: {counted(rest, 'log')} without such pairs."
        * (rest > 0),
        caution="Disagreement falls as more take part, and Jaccard distance does not. Samples "
        "that agree need not be right, and differ less at a low temperature.",
        groups=tuple(groups),
    )


def _with_pairs(logs: dict[str, Marks]) -> dict[str, Marks]:
    return {log: marked for log, marked in logs.items() if len(marked) > 1}


def _counts(marked: Marks) -> tuple[float, float, float]:
    """For a mean pair: the steps that exactly one names, that anyone does, and that either does."""
    anyone = len(frozenset().union(*marked))
    either = fmean(len(one | other) for one, other in combinations(marked, 2))
    return (disagreement(marked) or 0) * anyone, anyone, either


def _sentence(groups: Sequence[Group], *, alike: bool) -> str:
    """Where there are more samples than annotators, or fewer, only Jaccard distance is fair."""
    group = groups[0] if alike else groups[1]
    if group.numbers["difference"].value is None:
        return "Only the annotators’ disagreement is defined: no sample names a step."
    if group.logs < FEWEST_TO_CLAIM:
        return "There are too few logs to say whether its samples differ more than annotators do."
    side = direction(group.numbers["difference"], sum(part.logs for part in group.parts))
    figures = (
        f"{'disagreement' if alike else group.name} is {percent(group.numbers['samples'])} "
        f"against {percent(group.numbers['annotators'])}"
    )
    if not side:
        return (
            f"These logs do not show that its samples differ more or less than people: {figures}."
        )
    return f"Its samples differ {'more' if side > 0 else 'less'} than annotators do: {figures}."
