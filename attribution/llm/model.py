"""What callers know of a model: a question goes in, and a checked reply comes out."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, Protocol, TypeVar

import orjson
from pydantic import BaseModel

from attribution.llm.budget import Budget, estimate_tokens
from attribution.llm.schema import strict_schema

Shape = TypeVar("Shape", bound=BaseModel)

CHAT_TEMPLATE_TOKENS = 32


class ModelError(Exception):
    """The model could not be reached or refused service. The message is safe to store and show."""

    def __init__(
        self, message: str, *, temporary: bool = False, failure: "Failure | None" = None
    ) -> None:
        super().__init__(message)
        self.failure = failure
        """Set if the prompt may be at fault: what to record, should other prompts be answered."""
        self.temporary = temporary
        """Whether the same call may succeed later without the operator changing anything."""


class Failure(StrEnum):
    """Why there is no reply that can be used."""

    REFUSED = "refused"
    CUT = "cut"
    EMPTY = "empty"
    PROSE = "prose"
    INVALID = "invalid"
    TOO_LONG = "too_long"
    TRUNCATED = "truncated"
    REJECTED = "rejected"
    NO_REPLY = "no_reply"
    TRAINED_ON = "trained_on"

    def describe(self) -> str:
        return {
            Failure.REFUSED: "the model declined to answer",
            Failure.CUT: "the reply was cut off",
            Failure.EMPTY: "the reply was empty",
            Failure.PROSE: "the reply was prose, not JSON",
            Failure.INVALID: "the reply was not JSON of the required shape",
            Failure.TOO_LONG: "the prompt was too long for the model's context",
            Failure.TRUNCATED: "the server read only part of the prompt",
            Failure.REJECTED: "the model's server rejected this prompt, but not others",
            Failure.NO_REPLY: "the model's server failed on this prompt, but not on others",
            Failure.TRAINED_ON: "the method was trained on this task, so it was not asked",
        }[self]


UNSERVED = (Failure.REJECTED, Failure.NO_REPLY)


@dataclass(frozen=True)
class Question(Generic[Shape]):
    instructions: str
    material: str
    shape: type[Shape]
    temperature: float | None = None
    """Sent only when set, since several models refuse it."""

    @property
    def system_prompt(self) -> str:
        # Some servers enforce the schema without showing it to the model, and some ignore it.
        schema = orjson.dumps(strict_schema(self.shape)).decode()
        return f"{self.instructions.rstrip()}\n\nReply with JSON only, in this schema:\n{schema}"

    def estimate_tokens(self) -> int:
        text = estimate_tokens(self.system_prompt) + estimate_tokens(self.material)
        return text + CHAT_TEMPLATE_TOKENS


@dataclass(frozen=True)
class Reply(Generic[Shape]):
    answer: Shape | Failure
    text: str = ""
    input_tokens: int = 0
    output_tokens: int = 0


class Model(Protocol):
    @property
    def name(self) -> str:
        """PROVIDER:NAME."""

    @property
    def budget(self) -> Budget: ...

    def ask(self, question: Question[Shape]) -> Reply[Shape]:
        """Make one call. An unusable reply is returned as such; no reply raises ModelError."""
