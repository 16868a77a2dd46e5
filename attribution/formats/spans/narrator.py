"""Turns the starts and ends of spans into steps."""

import re
from typing import Any

from attribution.formats.conversations.messages import Message, content_text, read_messages
from attribution.formats.conversations.transcript import Transcript
from attribution.formats.digging import iso_time, unwrapped
from attribution.formats.spans.handoffs import Addresses, ends_of
from attribution.formats.spans.model_calls import plain_input, plain_output
from attribution.formats.spans.prompts import point_to_quoted_steps, sorted_prompt
from attribution.formats.spans.requests import answer_of, request_of
from attribution.formats.spans.tool_steps import ToolSteps
from attribution.formats.spans.tree import Node

NOT_RECORDED = "[The model's reply was not recorded.]"
_PLUMBING = re.compile(
    r"^(Runnable|Channel|_)|(Parser|Prompt|Template)$"
    r"|^(should_continue|tools_condition|model_to_tools|tools_to_model|route_tool_responses)$"
)


class Narrator:
    def __init__(self, told: Transcript, addresses: Addresses) -> None:
        self._told = told
        self._addresses = addresses
        self._tools = ToolSteps(told)
        self._last_step: dict[str, int] = {}
        self._speaker = ""
        self._error_below: dict[Node | None, str] = {}

    def start(self, node: Node) -> None:
        if node.is_double:
            return
        if node.kind == "model":
            self._model_call(node)
        elif node.kind in ("tool", "retriever"):
            self._tools.start(node)
        elif node.kind == "handoff":
            self._hand_off(node)
        elif node.kind == "agent":
            self._delegate(node)

    def end(self, node: Node) -> None:
        is_call = node.kind in ("model", "tool", "retriever") and not node.is_double
        if is_call and node.kind != "model":
            self._tools.end(node)
        elif node.kind in ("agent", "chain", "guardrail") and not node.has_work:
            self._outcome(node)
        error = self._error_below.get(node, "")
        # A failed request for a web page is noise, but not the crash of the server that ran it all.
        if node.error and (node.kind != "noise" or node.has_work):
            if not is_call and not _repeats(node, error):
                text = f"{node.span.name}: {node.error}" if node.span.name else node.error
                time = iso_time(node.span.end)
                self._add(node, text, kind="state", status="error", time=time, duration=None)
                self._told.last_answer = None
            error = node.error
        if error:
            self._error_below[node.parent] = error

    def _model_call(self, node: Node) -> None:
        told, agent = self._told, node.speaker
        outputs = node.outputs
        if node.error or not outputs:
            outputs = [*outputs, Message("assistant", node.error or NOT_RECORDED)]
        inputs = self._tools.as_told(node.inputs)
        inputs = list(sorted_prompt(inputs, told, first=not self._last_step))
        before = len(told.steps)
        status = "error" if node.span.status == "error" else None
        number = told.add_model_call(agent, inputs, outputs, status=status, **node.timing)
        point_to_quoted_steps(told)
        if node.error or not node.outputs:
            told.last_answer = None
        calls = tuple(call for message in outputs for call in message.calls)
        self._tools.after_model_call(node, calls, range(before, number))
        if recipient := next(filter(None, map(self._addresses.of_call, calls)), None):
            told.steps[number]["recipient"] = recipient
        self._last_step[agent], self._speaker = number, agent

    def _hand_off(self, node: Node) -> None:
        sender, recipient = ends_of(node.span)
        sender = sender or node.agent or self._speaker or node.speaker
        step = self._told.steps[self._last_step[sender]] if sender in self._last_step else {}
        if step.get("kind") == "tool_call" and step.get("recipient", recipient) == recipient:
            step["recipient"] = recipient or None
        elif recipient:
            text = f"Hands off to {recipient}."
            self._add(node, text, agent=sender, kind="decision", recipient=recipient)

    def _delegate(self, node: Node) -> None:
        """An agent that starts right under another. One under a tool is that tool's doing."""
        sender = node.parent.agent if node.parent else ""
        by_tool = node.within is not None and node.within.kind == "tool"
        if by_tool or sender == node.agent or sender not in self._last_step:
            return
        request = request_of(node)
        if request and not self._told.holds(request):
            self._add(node, request, agent=sender, recipient=node.agent, duration=None)
        elif sender == self._speaker:
            self._told.steps[self._last_step[sender]].setdefault("recipient", node.agent)

    def _outcome(self, node: Node) -> None:
        """What came of work that called no model and no tool, if it is news."""
        if node.kind == "agent":
            answer = answer_of(node) or content_text(plain_output(node.span))
            if answer.strip() and not (_wraps(node) and self._told.holds(answer)):
                self._told.add(Message("assistant", answer), node.speaker, **node.timing)
            return
        output = plain_output(node.span)
        text = content_text(output)
        is_news = unwrapped(output) not in (None, "", [], {}, unwrapped(plain_input(node.span)))
        if not is_news or self._told.holds(text):
            return
        is_plumbing = _PLUMBING.search(node.span.name) or text.startswith('["Send(node=')
        if node.kind == "chain" and (is_plumbing or _wraps(node)):
            return
        said = [message.text for message in read_messages(output)]
        if not said or ((node.kind == "guardrail" or not self._told.holds(said[-1])) and said[-1]):
            text = f"{node.span.name}: {said[-1] if said else text}"
            self._add(node, text, kind="decision" if node.kind == "guardrail" else "state")

    def _add(self, node: Node, text: str, **fields: Any) -> None:
        agent = node.agent or self._speaker or node.speaker
        self._told.add(Message("system", text), **{"agent": agent, **node.timing, **fields})


def _wraps(node: Node) -> bool:
    return any(child.kind != "noise" and plain_output(child.span) for child in node.children)


def _repeats(node: Node, below: str) -> bool:
    """Whether its error is only one from below on its way up."""
    if not below or not (node.span.status_message or node.span.events):
        return bool(below)
    own, other = (_gist(error) for error in (node.error, below))
    return own in below or other in node.error


def _gist(error: str) -> str:
    line = error.strip().partition("\n")[0]
    return line.partition(": ")[2] or line
