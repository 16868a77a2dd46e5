"""A log: one run of an agent system. Steps count from 0."""

import hashlib
from typing import Literal

import orjson
from pydantic import Field, JsonValue

from attribution.values import Value

StepKind = Literal["message", "reasoning", "decision", "tool_call", "tool_result", "state"]

NAME_LENGTH = 200
"""The longest id, split, task id, agent name, annotator name or category."""


class ToolCall(Value):
    name: str
    arguments: JsonValue = None
    result: str | None = None
    status: str | None = Field(None, description='"ok" or "error", where the source says.')


class StepRange(Value):
    first: int = Field(ge=0)
    last: int = Field(ge=0)


class Step(Value):
    """One turn in a log."""

    agent: str = Field(min_length=1, max_length=NAME_LENGTH)
    content: str
    kind: StepKind = "message"
    recipient: str | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    model_input: str | None = Field(
        None, description="What the agent's model was given that no earlier step holds."
    )
    saw: tuple[StepRange, ...] = Field(
        (), description="Earlier steps whose text or model input its model was given too."
    )
    status: str | None = Field(None, description='"ok" or "error", where the source says.')
    time: str | None = Field(None, description="When the step began, in ISO 8601.")
    duration: float | None = Field(None, description="In seconds.")
    parent: int | None = Field(None, description="The step that this one is part of.")

    @property
    def failed(self) -> bool:
        return "error" in (self.status, *(call.status for call in self.tool_calls))


class Agent(Value):
    name: str
    instructions: str = ""


class Reference(Value):
    """A label that came inside an imported log. It is no vote, and annotators never see it."""

    step: int | None = None
    agent: str | None = None
    category: str = ""
    reason: str = ""
    ideal_action: str = ""


class Log(Value):
    id: str = Field(min_length=1, max_length=NAME_LENGTH)
    split: str = Field("", max_length=NAME_LENGTH)
    task_id: str = Field(
        "", max_length=NAME_LENGTH, description="Keeps the logs of one task together."
    )
    task: str
    expected_answer: str | None = None
    final_answer: str | None = None
    succeeded: bool | None = Field(None, description="Null where the source does not say.")
    agents: tuple[Agent, ...] = ()
    metadata: dict[str, JsonValue] = {}
    steps: tuple[Step, ...] = Field(min_length=1)
    references: tuple[Reference, ...] = ()

    def content_hash(self) -> str:
        """Identifies what the log holds, whatever it is called and wherever it is filed."""
        # Defaults are left out so that a field added later does not change stored hashes.
        content = self.model_dump(
            mode="json", include=set(Log.model_fields) - {"id", "split"}, exclude_defaults=True
        )
        return hashlib.sha256(orjson.dumps(content, option=orjson.OPT_SORT_KEYS)).hexdigest()
