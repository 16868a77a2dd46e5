"""What a user may choose about a run."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, JsonValue, ValidationError

from attribution.values import Value

View = Literal["full", "outputs"]

MP_BENCH_CATEGORIES = (
    "Planning Error",
    "Verification Error",
    "Reasoning Error",
    "Contextual Understanding Error",
    "Tool/Agent Invocation Error",
    "Tool Usage Error",
    "Reasoning-Action Mismatch",
    "Resource Access Error",
    "System Error",
)


class Settings(Value):
    model_config = ConfigDict(extra="forbid")

    view: View = "full"
    """Full steps have the agents' instructions, inputs and tool calls."""
    show_expected_answer: bool = False
    temperature: float | None = Field(None, ge=0, le=2)
    """None leaves it to the provider."""
    categories: tuple[str, ...] = ()
    """For the methods that name one. With none, MP-Bench's."""
    options: dict[str, JsonValue] = {}
    """The method's own."""


class Options(Value):
    """The base of a method's own options."""

    model_config = ConfigDict(extra="forbid")

    @classmethod
    def checked(cls, given: Mapping[str, Any], owner: str) -> Self:
        """ValueError names the option that is wrong, and its `owner`."""
        try:
            return cls.model_validate(given)
        except ValidationError as failure:
            error = failure.errors()[0]
            option = ".".join(map(str, error["loc"]))
            if error["type"] == "extra_forbidden":
                raise ValueError(f"{owner} has no option {option!r}.") from None
            raise ValueError(f"The option {option!r} of {owner}: {error['msg']}.") from None
