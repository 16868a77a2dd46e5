"""What a reader has to say about its input."""

from typing import Literal

from attribution.values import Value


class Problem(Value):
    """An error means that input was refused. A warning means that the reading went on."""

    severity: Literal["error", "warning"]
    file: str
    place: str = ""
    cause: str

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.place, self.cause) if part)
