"""The only way by which a log reaches a method."""

import hashlib

from attribution.logs import Agent, Log, Step
from attribution.methods.settings import Settings
from attribution.values import Value


class Case(Value):
    """What a method may know of a log.

    It has no room for a label, nor for the id, split or metadata, any of which could spell one.
    """

    task: str
    expected_answer: str | None
    final_answer: str | None
    agents: tuple[Agent, ...]
    steps: tuple[Step, ...]

    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()


def blind(log: Log, settings: Settings) -> Case:
    full = settings.view == "full"
    return Case(
        task=log.task,
        expected_answer=log.expected_answer if settings.show_expected_answer else None,
        final_answer=log.final_answer,
        agents=log.agents if full else (),
        steps=log.steps if full else tuple(_output(step) for step in log.steps),
    )


def _output(step: Step) -> Step:
    return step.model_copy(update={"model_input": None, "tool_calls": ()})
