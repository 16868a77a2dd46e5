"""What a user may choose about a run."""

from typing import Literal

from pydantic import ConfigDict, Field, JsonValue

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
