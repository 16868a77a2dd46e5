"""When a log's steps began and how long they took, in seconds and in words."""

from collections.abc import Sequence

from attribution.formats.digging import seconds_in
from attribution.logs import Step

_LONGEST = 1e10  # over 300 years: a unit was mistaken, and sums of such would overflow


def offsets(steps: Sequence[Step]) -> list[float | None]:
    """Seconds from the earliest step. None where a step has no time that can be read."""
    moments = [seconds_in(step.time) if step.time else None for step in steps]
    first = min((moment for moment in moments if moment is not None), default=0)
    return [None if moment is None else round(moment - first, 6) for moment in moments]


def duration(step: Step) -> float | None:
    return step.duration if step.duration is not None and 0 <= step.duration < _LONGEST else None


def timing(step: Step, offset: float | None) -> str:
    took = duration(step)
    parts = [
        "" if offset is None else offset_words(offset),
        "" if took is None else f"took {length_words(took)}",
    ]
    return " · ".join(filter(None, parts))


def offset_words(seconds: float) -> str:
    if seconds < 59.95:
        return f"+{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes < 60:
        return f"+{minutes}:{rest:02}"
    return f"+{minutes // 60}:{minutes % 60:02}:{rest:02}"


def length_words(seconds: float) -> str:
    if seconds < 0.9995:
        return "under 1 ms" if seconds < 0.001 else f"{seconds * 1000:.0f} ms"
    if seconds < 59.95:
        return f"{seconds:.1f} s"
    if round(seconds) < 3600:
        return "{} min {} s".format(*divmod(round(seconds), 60))
    return "{:,} h {} min".format(*divmod(round(seconds / 60), 60))
