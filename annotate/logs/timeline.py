"""Where each step lies on a log's timeline.

Places are in slots, the least room that a step gets. The axis follows the clock, except that it
spreads out steps that would hide one another and shortens long pauses. Its ticks stay true.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import Literal

from annotate.logs import clock, reading
from attribution.logs import Log, Step, StepKind

_SLOTS_A_STEP = 2
_LEAST_SLOTS = 60
_PAUSE_SLOTS = 3
_PAUSE_SECONDS = 30
_PAUSE_TIMES_USUAL = 20
_MOST_ROWS = 4
_TOUCHING = 0.25  # clocks are rounded, so a step often ends just after the next begins


@dataclass(frozen=True, slots=True)
class Bar:
    lane: int
    row: int
    left: float
    right: float
    kind: StepKind
    failed: bool
    untimed: bool
    about: str


@dataclass(frozen=True, slots=True)
class Lane:
    agent: str
    colour: int
    rows: int


@dataclass(frozen=True, slots=True)
class Timeline:
    by: Literal["time", "duration", "order"]
    slots: float
    lanes: list[Lane]
    bars: list[Bar]
    ticks: list[tuple[float, str]]
    pauses: list[tuple[float, float, str]]


@dataclass(slots=True)
class _Axis:
    places: dict[int, tuple[float, float]] = field(default_factory=dict)
    ticks: list[tuple[float, str]] = field(default_factory=list)
    pauses: list[tuple[float, float, str]] = field(default_factory=list)


def timeline_of(log: Log) -> Timeline:
    offsets = clock.offsets(log.steps)
    lengths = [clock.duration(step) or 0 for step in log.steps]
    timed = any(offsets)  # one moment alone orders nothing
    axis = _by_time(offsets, lengths) if timed else _by_order(lengths)
    colours = reading.agent_colours(step.agent for step in log.steps)
    lanes = {agent: number for number, agent in enumerate(colours)}
    rows, heights = _rows(log.steps, axis)
    bars = [
        Bar(
            lanes[step.agent],
            rows[number],
            round(axis.places[number][0], 2),
            round(axis.places[number][1], 2),
            step.kind,
            step.failed,
            timed and offset is None,
            " · ".join(filter(None, [reading.about(step), clock.timing(step, offset)])),
        )
        for number, (step, offset) in enumerate(zip(log.steps, offsets, strict=True))
    ]
    return Timeline(
        "time" if timed else "duration" if any(lengths) else "order",
        max(bar.right for bar in bars),
        [Lane(agent, colour, heights[agent]) for agent, colour in colours.items()],
        bars,
        axis.ticks,
        axis.pauses,
    )


def _scale(steps: int, seconds: float) -> float:
    return max(steps * _SLOTS_A_STEP, _LEAST_SLOTS) / max(seconds, 1e-6)


def _by_order(lengths: Sequence[float]) -> _Axis:
    axis, at, scale = _Axis(), 0.0, _scale(len(lengths), sum(lengths))
    for number, length in enumerate(lengths):
        axis.ticks.append((round(at, 2), str(number)))
        axis.places[number] = (at, at := at + max(1, length * scale))
    return axis


def _by_time(offsets: Sequence[float | None], lengths: Sequence[float]) -> _Axis:
    # An event is (moment, whether a step begins then, step), so ends come before beginnings.
    events = [(start, True, number) for number, start in enumerate(_starts(offsets, lengths))]
    for number, (offset, length) in enumerate(zip(offsets, lengths, strict=True)):
        if offset is not None and (end := round(offset + length, 6)) > offset:
            events.append((end, False, number))
    events.sort()
    pauses = _pauses(events)
    scale = _scale(len(offsets), events[-1][0] - sum(pauses.values()))
    axis, at, free, before = _Axis(), 0.0, 0.0, 0.0
    for index, (moment, begins, number) in enumerate(events):
        if index in pauses:
            at = max(at, free) + _PAUSE_SLOTS
            words = clock.length_words(pauses[index])
            axis.pauses.append((round(at - _PAUSE_SLOTS, 2), round(at, 2), words))
        else:
            at += (moment - before) * scale
        before = moment
        if begins:
            at = max(at, free)
            free = at + 1
            axis.places[number] = (at, free)
        else:
            left, right = axis.places[number]
            axis.places[number] = (left, max(right, at))
        if offsets[number] is not None:
            axis.ticks.append((round(at, 2), clock.offset_words(moment)))
    return axis


def _starts(offsets: Sequence[float | None], lengths: Sequence[float]) -> list[float]:
    """A step without a time goes after the timed step before it, and not past the next one."""
    following, limits = float("inf"), []
    for offset in reversed(offsets):
        following = following if offset is None else offset
        limits.append(following)
    starts, began, ended = [], 0.0, 0.0
    for offset, length, limit in zip(offsets, lengths, reversed(limits), strict=True):
        if offset is not None:
            began, ended = offset, round(offset + length, 6)
        starts.append(max(began, min(ended, limit)))
    return starts


def _pauses(events: Sequence[tuple[float, bool, int]]) -> dict[int, float]:
    """The events that follow an unusually long time with no step under way, and that time."""
    waits = [later[0] - earlier[0] for earlier, later in pairwise(events)]
    usual = sorted(filter(None, waits))[:-1]
    longest = max(_PAUSE_SECONDS, _PAUSE_TIMES_USUAL * median(usual or [0]))
    lasting = {number for _, begins, number in events if not begins}
    pauses, under_way = {}, 0
    for index, ((_, begins, number), wait) in enumerate(zip(events, waits, strict=False), 1):
        if number in lasting:
            under_way += 1 if begins else -1
        if wait > longest and not under_way:
            pauses[index] = wait
    return pauses


def _rows(steps: Sequence[Step], axis: _Axis) -> tuple[dict[int, int], dict[str, int]]:
    """One agent's overlapping steps are stacked. Gives each step's row and each lane's height."""
    ends: defaultdict[str, list[float]] = defaultdict(list)
    rows = {}
    for number, (left, right) in axis.places.items():  # which were placed from left to right
        lane = ends[steps[number].agent]
        row = next((row for row, end in enumerate(lane) if end <= left + _TOUCHING), len(lane))
        if row == _MOST_ROWS:
            row = lane.index(min(lane))
        lane[row : row + 1] = [max([right, *lane[row : row + 1]])]
        rows[number] = row
    return rows, {agent: len(lane) for agent, lane in ends.items()}
