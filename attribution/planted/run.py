"""One run's shared state. Every event goes through it, so it knows the number of each step."""

from collections.abc import Mapping
from random import Random

from attribution.logs import Reference
from attribution.planted.scenario import Fault, Scenario
from attribution.planted.supplier import Supplier, ToolError
from attribution.recorder import Recorder

TOOLS = {
    "Researcher": ("price_list",),
    "Clerk": ("add_line", "reserve_stock", "book_freight", "submit_order"),
}


class Run:
    """`repairs` are better actions by step. The recorder has written the task, as step 0."""

    def __init__(
        self,
        scenario: Scenario,
        fault: Fault | None,
        recorder: Recorder,
        repairs: Mapping[int, str],
    ) -> None:
        self.scenario, self.fault, self.supplier = scenario, fault, Supplier(scenario)
        self._recorder, self._repairs = recorder, repairs
        self.steps = 1
        self.cause: Reference | None = None
        """Only for the log's reference. No agent reads it."""

    @property
    def advice(self) -> str:
        """The better action for the step that is about to be taken, if it has one."""
        return self._repairs.get(self.steps, "")

    def luck(self, matter: str) -> Random:
        """One stream a matter, so that a repair changes nothing that does not follow from it."""
        return Random(f"{self.scenario.luck} {matter}")

    def slip(self, agent: str, category: str, reason: str, ideal_action: str) -> None:
        self.cause = Reference(
            step=self.steps,
            agent=agent,
            category=category,
            reason=reason,
            ideal_action=ideal_action,
        )

    def say(self, agent: str, to: str, text: str) -> str:
        self._recorder.message(agent, text, to=to)
        self.steps += 1
        return text

    def decide(self, agent: str, text: str) -> None:
        self._recorder.decision(agent, text)
        self.steps += 1

    def call(self, agent: str, tool: str, **arguments: object) -> str:
        self.steps += 2
        with self._recorder.calling(agent, tool, arguments) as call:
            if tool not in TOOLS[agent]:
                raise ToolError(f"404, {agent} has no tool named {tool}")
            call.result = getattr(self.supplier, tool)(**arguments)
        return str(call.result)

    def answer(self, agent: str, text: str, expected: str) -> None:
        self._recorder.final_answer(agent, text, success=self.supplier.fulfilled, expected=expected)
        self.steps += 1
