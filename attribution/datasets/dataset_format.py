"""What a dataset format provides."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from attribution.about import About
from attribution.labels import GoldLog
from attribution.values import Value

NO_MARKS = "nobody marked a step"
NO_ANNOTATORS = "nobody annotated it"


class MissingExtra(Exception):
    """A format needs a package that is not installed. The message has the install command."""


class Written(Value):
    """`logs` counts what the output holds, and `left_out` the other logs by reason."""

    logs: int
    left_out: dict[str, int] = {}
    warnings: tuple[str, ...] = ()


def stale_warning(steps: int) -> tuple[str, ...]:
    """For a layout whose readers would not look for a review state."""
    text = f"Texts that are stale, and may lack a view or hold a withdrawn one: {steps:,}."
    return (text,) if steps else ()


@dataclass(frozen=True)
class DatasetFormat:
    name: str
    label: str
    description: str
    """One sentence for a menu."""
    suffix: str
    """Empty for a folder."""
    media_type: str
    write: Callable[[Iterable[GoldLog], About, Path], Written]
    """Creates the file or folder in one pass. The same input always gives the same bytes."""
    require: Callable[[], None] = lambda: None
    """Raises MissingExtra."""
