"""Texts that a person wrote or vouches for. They may reword any view, but never leave one out."""

from collections.abc import Iterable, Iterator

from attribution.labels import GoldStep, Merge, Point
from attribution.merging.verbatim import PARTS, Part, with_merge

_NAMES: dict[Part, str] = {"reason": "reason", "ideal_action": "ideal action"}


def edited(
    step: GoldStep, editor: str, reason: Iterable[Point], ideal_action: Iterable[Point]
) -> GoldStep:
    """Blank points are dropped, and the others kept as typed. Check it with `citation_faults`."""
    merge = Merge(
        method="edited", editor=editor, reason=_written(reason), ideal_action=_written(ideal_action)
    )
    return with_merge(step, merge)


def citation_faults(step: GoldStep) -> Iterator[tuple[Part, str]]:
    """Where a step's points fail to account for its perspectives, each with a sentence."""
    marked = {view.annotator for view in step.perspectives}
    for part in PARTS:
        name, points = _NAMES[part], getattr(step.merge, part)
        cited = {source for point in points for source in point.sources}
        writers = {view.annotator for view in step.perspectives if getattr(view, part).strip()}
        if missing := writers - cited:
            yield part, f"No point cites the {name} of {_listed(missing)}."
        if strangers := cited - marked:
            yield part, f"The {name} cites {_listed(strangers)}, with no mark on this step."
        if not all(point.sources for point in points):
            yield part, f"A point of the {name} cites nobody."


def _written(points: Iterable[Point]) -> tuple[Point, ...]:
    return tuple(
        Point(text=point.text, sources=tuple(sorted(set(point.sources))))
        for point in points
        if point.text.strip()
    )


def _listed(names: set[str]) -> str:
    return ", ".join(sorted(names))
