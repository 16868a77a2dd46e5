"""Whether a run blames later than people do."""

from collections.abc import Sequence

import numpy as np

from attribution.comparison.cases import Case
from attribution.comparison.findings import FEWEST_TO_CLAIM, Bars, Finding, direction
from attribution.counting import counted
from attribution.intervals import means
from attribution.values import Statistic

_EARLIER, _ON, _BETWEEN, _LATER = PLACES = (
    "Before every target",
    "On a target",
    "Between targets",
    "After every target",
)
_NUMBERS = ("steps", "share", "random_steps", "random_share")


def timing(cases: Sequence[Case], bars: Bars) -> Finding:
    placed = [(case, case.distance) for case in cases if case.distance is not None]
    if not placed:
        return Finding(sentence="Undefined: the run’s top step is never inside its log.")
    rows = []
    for case, own in placed:
        places = [_place(case, top) for top in case.tops]
        for place in places:
            bars.add(case.log.id, "timing", place)
        random = (case.length - 1) / 2 - case.centre
        distances = [own, own / case.length, random, random / case.length]
        rows.append([*distances, *(places.count(place) / len(places) for place in PLACES)])
    found = means(np.array(rows, dtype=np.float64), undefined="")
    numbers = dict(zip(_NUMBERS, found, strict=False))
    groups = [
        bars.group("timing", place, {"logs": share}, rests_on=len(placed))
        for place, share in zip(PLACES, found[len(_NUMBERS) :], strict=True)
        if place != _BETWEEN or any(len(case.key.targets) > 1 for case in cases)
    ]
    rest = len(cases) - len(placed)
    tied = any(len(case.tops) > 1 for case in cases)
    return Finding(
        sentence=_sentence(numbers, len(placed), sum(row[0] != 0 for row in rows)),
        logs=len(placed),
        basis=f"On {counted(len(placed), 'log')}: its top step less the mean of the targets, "
        "which are the decisive or most-voted steps, or the references."
        + " Top steps that tie share their log equally." * tied
        + f" Left out: {counted(rest, 'log')} with no top step inside the log." * (rest > 0),
        caution="Where people blame early, a random step is late too, so compare with that.",
        numbers=numbers,
        groups=tuple(groups),
    )


def _place(case: Case, top: int) -> str:
    targets = case.key.targets
    if top in targets:
        return _ON
    return _EARLIER if top < min(targets) else _LATER if top > max(targets) else _BETWEEN


def _sentence(numbers: dict[str, Statistic], logs: int, differing: int) -> str:
    if logs < FEWEST_TO_CLAIM:
        return "There are too few logs to say whether it blames later than people do."
    steps, share = numbers["steps"], numbers["share"]
    by_steps, by_share = direction(steps, differing), direction(share, differing)
    words = {1: "later", -1: "earlier"}
    in_steps, in_share = f"{abs(steps.value or 0):.1f} steps", f"{abs(share.value or 0):.1%}"
    if by_steps and by_steps == by_share:
        return (
            f"It blames {words[by_steps]} than people do: "
            f"by {in_steps} on average, or {in_share} of the log."
        )
    if by_steps and by_share:
        return f"It blames {words[by_steps]} in steps, but {words[by_share]} as a share of the log."
    if by_steps:
        return (
            f"It blames {in_steps} {words[by_steps]} than people do on average, "
            "but as a share of the log the gap could be noise."
        )
    if by_share:
        return (
            f"It blames {in_share} of the log {words[by_share]} than people do on average, "
            "but in steps the gap could be noise."
        )
    return "These logs do not show that it blames later or earlier than people do."
