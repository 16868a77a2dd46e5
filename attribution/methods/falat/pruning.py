"""Which candidates the typed graph rules out. No model is asked."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from math import inf

from attribution.findings import CARRYING, Dependency, Edge

PASSING: tuple[Dependency, ...] = (*CARRYING, "redundancy")
"""A repeat is dropped, but what follows from it follows from its original."""

DEAD_END = "A dead end: nothing carries its fault to the answer."

_MILDEST_FIRST = (*PASSING, "dead_end", "no_influence", "correction")


@dataclass(frozen=True)
class Pruning:
    kept: list[int]
    dropped: dict[int, str]
    """With the reason for each."""
    kept_all: bool = False
    """Nothing would have been left."""


def usable(edges: Iterable[Edge], steps: Collection[int]) -> list[Edge]:
    """Forward edges between these steps, so no loop, in order and without `no_influence`.

    Of two kinds for one pair, the one that prunes less stands.
    """
    pairs: dict[tuple[int, float], Edge] = {}
    for edge in sorted(edges, key=lambda edge: _MILDEST_FIRST.index(edge.kind)):
        later = inf if edge.later is None else edge.later
        if edge.earlier in steps and edge.earlier < later and (later == inf or later in steps):
            pairs.setdefault((edge.earlier, later), edge)
    return [pairs[pair] for pair in sorted(pairs) if pairs[pair].kind != "no_influence"]


def prune(steps: Collection[int], edges: Iterable[Edge]) -> Pruning:
    edges = usable(edges, steps)
    corrected = _corrected(edges)
    reaching = _reaching(edges, corrected)
    # A step that brings a corrected fault back is a fault of its own.
    repeats = {
        edge.later: f"It only repeats step {edge.earlier}."
        for edge in reversed(edges)
        if edge.kind == "redundancy" and edge.later is not None and edge.earlier not in corrected
    }
    dead_ends = {step: DEAD_END for step in steps if step not in reaching}
    dropped = dead_ends | repeats | corrected
    kept = sorted(step for step in steps if step not in dropped)
    return Pruning(kept, dropped) if kept else Pruning(sorted(steps), {}, kept_all=True)


def downstream(step: int, edges: Sequence[Edge]) -> set[int]:
    """The steps to which usable edges pass this one's fault. It ends at a corrected step."""
    reached, ends = {step}, _corrected(edges).keys() - {step}
    for edge in sorted(edges, key=lambda edge: edge.earlier):
        passes = edge.kind in PASSING and edge.earlier in reached and edge.earlier not in ends
        if passes and edge.later is not None:
            reached.add(edge.later)
    return reached - {step}


def _corrected(edges: Sequence[Edge]) -> dict[int, str]:
    return {
        edge.earlier: "The answer corrects it."
        if edge.later is None
        else f"Step {edge.later} corrects it."
        for edge in reversed(edges)
        if edge.kind == "correction"
    }


def _reaching(edges: list[Edge], corrected: Collection[int]) -> set[int]:
    """Edges run forwards, so one pass from the last step settles each."""
    onward: dict[int, list[int | None]] = defaultdict(list)
    for edge in edges:
        if edge.kind in PASSING and edge.earlier not in corrected:
            onward[edge.earlier].append(edge.later)
    reaching: set[int] = set()
    for step in sorted(onward, reverse=True):
        if any(later is None or later in reaching for later in onward[step]):
            reaching.add(step)
    return reaching
