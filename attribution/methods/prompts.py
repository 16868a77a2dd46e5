"""A method's instructions, with the shape of the reply that they ask for."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Annotated, Generic, Self

from pydantic import Field

from attribution.llm.model import Question, Shape

LAYOUT = 1
"""Raise it when the way in which a log is shown changes, since that is part of every prompt."""

StepNumber = Annotated[int, Field(strict=True, gt=-(2**31), lt=2**31)]
"""It may lie outside the log: such a step is kept, and earns nothing."""


@dataclass(frozen=True)
class Prompt(Generic[Shape]):
    instructions: str
    shape: type[Shape]

    @classmethod
    def read(cls, name: str, shape: type[Shape], package: str = "attribution.methods") -> Self:
        """From NAME.txt, followed by what every method says of the log's layout."""
        return cls(f"{_text(package, name)}\n{_text('attribution.methods', 'transcript')}", shape)

    def question(self, material: str, temperature: float | None = None) -> Question[Shape]:
        return Question(self.instructions, material, self.shape, temperature)


def version_of(texts: Sequence[str]) -> str:
    digest = hashlib.sha256("\0".join(texts).encode()).hexdigest()
    return f"{LAYOUT}-{digest[:8]}" if texts else ""


def _text(package: str, name: str) -> str:
    return files(package).joinpath(f"{name}.txt").read_text(encoding="utf-8")
