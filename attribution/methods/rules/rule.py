"""A rule that a team writes, as data."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, StringConstraints, field_validator, model_validator

from attribution.logs import NAME_LENGTH, StepKind
from attribution.methods.rules.patterns import compiled
from attribution.values import Value

MOST_RULES = 100
RULE_NAME_LENGTH = 80

_Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=NAME_LENGTH)]
_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]


class StepConditions(Value):
    """A step meets them when all that are given hold. Case never matters."""

    model_config = ConfigDict(extra="forbid")

    agent: _Name = ""
    recipient: _Name = ""
    kind: StepKind | None = None
    tool: _Name = Field("", description="It calls this tool, or is its result.")
    failed: bool | None = Field(None, description="By its status, or by a tool's error text.")
    words: tuple[Annotated[_Name, Field(min_length=1)], ...] = Field(
        (), max_length=10, description="Each phrase is in its text or its tool calls."
    )
    pattern: str = Field("", description="In RE2's syntax.")

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        if pattern:
            compiled(pattern)
        return pattern

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        named = (self.agent, self.recipient, self.kind, self.tool, self.words, self.pattern)
        if not any(named) and self.failed is None:
            raise ValueError("Give at least one condition")
        return self


class NearbyConditions(StepConditions):
    """On an earlier or a later step. The nearest that meets them is taken."""

    within: int | None = Field(None, ge=1, le=1_000_000, description="Steps away. Null for any.")
    absent: bool = Field(False, description="There must be no such step.")


class Rule(Value):
    model_config = ConfigDict(extra="forbid")

    name: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=RULE_NAME_LENGTH)
    ]
    when: StepConditions
    before: NearbyConditions | None = None
    after: NearbyConditions | None = None
    blame: Literal["step", "before", "after"] = "step"
    reason: _Text
    ideal_action: _Text
    category: _Name = ""

    @model_validator(mode="after")
    def _blames_a_step(self) -> Self:
        if self.blame != "step":
            nearby = self.before if self.blame == "before" else self.after
            if nearby is None or nearby.absent:
                raise ValueError(f"To blame the step {self.blame}, the rule must require one")
        return self


def require_distinct(rules: Iterable[Rule]) -> None:
    """A hit is known by the name of its rule."""
    seen = set()
    for rule in rules:
        if rule.name.casefold() in seen:
            raise ValueError(f"Two rules are named {rule.name!r}")
        seen.add(rule.name.casefold())
