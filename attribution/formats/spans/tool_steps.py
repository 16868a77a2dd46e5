"""The steps that tools' spans make, and the hand-offs to agents that are used as tools."""

from dataclasses import dataclass, replace
from typing import Any

from attribution.formats.conversations.messages import Call, Message
from attribution.formats.conversations.transcript import Transcript
from attribution.formats.digging import object_in, unwrapped
from attribution.formats.spans.claims import Requests
from attribution.formats.spans.prompts import pointer
from attribution.formats.spans.retold import Retold
from attribution.formats.spans.tool_runs import call_of, result_of
from attribution.formats.spans.tree import Node


@dataclass
class _Run:
    call: Call
    step: int | None = None
    """That made the call."""
    reply: int | None = None
    """The last step of an agent that worked for it."""


class ToolSteps:
    """A result is told when it came, so that the work of an agent that was a tool comes first."""

    def __init__(self, told: Transcript) -> None:
        self._told = told
        self._requests = Requests()
        self._retold = Retold(told)
        self._running: dict[Node, _Run] = {}
        self._asked: dict[str, _Run] = {}
        self._timings: dict[tuple[int, str], list[dict[str, Any]]] = {}
        self._from_prompts: dict[tuple[int, str], list[int]] = {}

    def start(self, node: Node) -> None:
        run = self._running[node] = _Run(call_of(node))
        if node.kind == "tool" and (request := self._requests.claim(node.speaker, run.call)):
            run.call, run.step = request.call, request.step
        elif node.has_work:
            run.call = replace(run.call, id=run.call.id or f"span {node.span.id}")
            called = Message("assistant", calls=(run.call,))
            run.step = self._told.add(called, node.speaker, time=node.timing["time"])
        for value in object_in(unwrapped(run.call.arguments)).values():
            if isinstance(value, str) and value.strip():
                self._asked[value.strip()] = run

    def end(self, node: Node) -> None:
        run, result, steps = self._running.pop(node), result_of(node), self._told.steps
        if run.step is None:
            self._tell_whole(node, run.call)
            return
        key, run.step = (run.step, run.call.name), None
        if early := self._from_prompts.get(key):
            # The span closed late, after a prompt had already shown its result.
            step = steps[early.pop()]
            step.update(node.timing)
            if result and result.status:
                step["tool_calls"][0]["status"] = result.status
        elif result is None:
            self._timings.setdefault(key, []).append(node.timing)
        else:
            result = replace(result, name=run.call.name, id=run.call.id)
            self._retold.add(run.call, result)
            caller = steps[key[0]]["agent"]
            self._told.add(Message("tool", results=(result,)), caller, **node.timing)
            if run.reply is not None and steps[run.reply]["kind"] == "message":
                steps[run.reply].setdefault("recipient", caller)
                if steps[run.reply]["content"].strip() == result.text.strip():
                    steps[-1]["content"] = pointer(run.reply)

    def as_told(self, prompt: list[Message]) -> list[Message]:
        return list(self._retold.aligned(prompt))

    def after_model_call(self, node: Node, calls: tuple[Call, ...], from_prompt: range) -> None:
        steps, number = self._told.steps, from_prompt.stop
        for earlier in from_prompt:
            self._time_result(earlier)
        self._requests.add(node.speaker, calls, number)
        run = self._running.get(node.tool) if node.tool else self._asked_by(node)
        if run and run.step is not None:
            steps[number]["parent"] = run.step
            if steps[run.step]["agent"] != node.speaker:
                steps[run.step].setdefault("recipient", node.speaker)
                run.reply = number

    def _asked_by(self, node: Node) -> _Run | None:
        """Some tracers put the agent beside the tool that ran it. Its request gives it away."""
        request = next((message.text for message in node.inputs if message.role == "user"), "")
        run = self._asked.get(request.strip())
        if run and run.step is not None and self._told.steps[run.step]["agent"] != node.speaker:
            return run
        return None

    def _time_result(self, number: int) -> None:
        step = self._told.steps[number]
        if step["kind"] == "tool_result" and "parent" in step:
            key = step["parent"], step["tool_calls"][0]["name"]
            if timings := self._timings.get(key):
                step.update(timings.pop(0))
            else:
                self._from_prompts.setdefault(key, []).append(number)

    def _tell_whole(self, node: Node, call: Call) -> None:
        result = result_of(node)
        # An id of its own keeps the result from answering another call of the same tool.
        call = replace(call, id=call.id or f"span {node.span.id}")
        results = (replace(result, name=call.name, id=call.id),) if result else ()
        self._told.add(Message("tool", calls=(call,), results=results), node.speaker, **node.timing)
