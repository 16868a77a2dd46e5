"""The one conversion from messages to steps."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from attribution.formats.conversations.history import History, Piece, Prompt
from attribution.formats.conversations.message import Call, Message, Result, paragraphs
from attribution.formats.conversations.open_calls import OpenCall, OpenCalls
from attribution.formats.conversations.pasted import PastedHistory
from attribution.formats.digging import text_in


class Transcript:
    """Builds a log's steps. Each `add` takes further step fields, such as `time`, as keywords."""

    def __init__(self) -> None:
        self.steps: list[dict[str, Any]] = []
        self.instructions: dict[str, str] = {}
        self.task = ""
        """What a user said first."""
        self.last_answer: str | None = None
        """The assistant's last words, unless it went on to call a tool."""
        self.pasted = PastedHistory()
        self._history = History()
        self._open = OpenCalls()

    def fields(self) -> dict[str, Any]:
        agents = [{"name": name, "instructions": text} for name, text in self.instructions.items()]
        return {
            "task": self.task,
            "final_answer": self.last_answer,
            "agents": agents,
            "steps": self.steps,
        }

    def add(self, message: Message, assistant: str = "assistant", **fields: Any) -> int:
        """Make exactly one step and return its number. `assistant` speaks where no name is."""
        number = len(self.steps)
        speaker = assistant if message.role in ("assistant", "tool") else message.role
        step: dict[str, Any] = {
            "agent": message.name or speaker,
            "kind": _kind(message),
            "content": _content(message),
            "tool_calls": [],
        }
        self.steps.append(step)
        for call in message.calls:
            step["tool_calls"].append({"name": call.name, "arguments": call.arguments})
            self._open.add(OpenCall(call, number, step["tool_calls"][-1]))
        for result in message.results:
            self._add_result(result, message, assistant)
        for piece in _pieces(replace(message, results=())):
            self._history.remember(piece, number)
        if message.role == "user" and not self.task:
            self.task = message.text
        if message.role == "assistant" and (message.text or message.calls):
            self.last_answer = None if len(message.calls) > len(message.results) else message.text
        step.update({name: value for name, value in fields.items() if value is not None})
        return number

    def add_tool_run(self, agent: str, call: Call, result: Result, /, **fields: Any) -> int:
        """A tool's own record: the result of a call that a step made, or else both in one step."""
        result = replace(result, name=call.name, id=result.id or call.id)
        if self._open.find(result):
            return self.add(Message("tool", results=(result,)), agent, **fields)
        call = replace(call, id=result.id)
        return self.add(Message("tool", calls=(call,), results=(result,)), agent, **fields)

    def add_model_call(
        self,
        agent: str,
        inputs: Iterable[Message],
        outputs: Sequence[Message],
        /,
        *,
        one_step: bool = False,
        **fields: Any,
    ) -> int:
        """Make one step of the outputs, with `saw` and `model_input`, and return its number.

        An agent's first system prompt becomes its instructions. Other inputs that no step holds
        become steps before it. With `one_step` they become its `model_input` instead, except
        that a result joins its call.
        """
        prompt = Prompt(self._history)
        unheld: list[Message] = []
        for message in self._without_instructions(agent, list(inputs)):
            new = _unheld(message, prompt)
            if one_step and new.results:
                new = self._join_results(new, prompt)
            if new.is_empty:
                continue
            if one_step or new.role == "system":
                unheld.append(new)
                self.task = self.task or (new.text if new.role == "user" else "")
            else:
                prompt.steps.add(self.add(new, agent))
        number = len(self.steps)
        for piece in (piece for message in unheld for piece in _pieces(message)):
            self._history.remember(piece, number)
        text, holders = self.pasted.shortened(agent, prompt_text(unheld), number)
        prompt.steps.update(holders)
        given = {"saw": prompt.ranges(number), "model_input": text or None}
        return self.add(merged(outputs), agent, **{**given, **fields})

    def holds(self, text: str) -> bool:
        """Whether a step already has these words, as a message or as a result."""
        return self._history.has(text) or self._history.has(Result(text))

    def _without_instructions(self, agent: str, inputs: list[Message]) -> list[Message]:
        count = next((n for n, sent in enumerate(inputs) if sent.role != "system"), len(inputs))
        text = paragraphs(*(message.text for message in inputs[:count]))
        if text and self.instructions.setdefault(agent, text).strip() == text.strip():
            return inputs[count:]
        return inputs

    def _add_result(self, result: Result, message: Message, assistant: str) -> None:
        step = self.steps[-1]
        opened = self._open.answer(result)
        self._history.remember(_under_call_id(result, opened), len(self.steps) - 1)
        if opened and opened.step == len(self.steps) - 1:
            opened.fields.update(result=result.text, status=result.status)
            return
        name = opened.call.name if opened else result.name or "tool"
        step["tool_calls"].append({"name": name, "status": result.status})
        if opened:
            step.setdefault("parent", opened.step)
        if step["kind"] == "tool_result" and not message.name:
            step["agent"] = self.steps[step["parent"]]["agent"] if "parent" in step else assistant
        if step["kind"] == "tool_result" and len(message.results) == 1 and not step["content"]:
            step["content"] = result.text
        else:
            step["tool_calls"][-1]["result"] = result.text

    def _join_results(self, message: Message, prompt: Prompt) -> Message:
        left = []
        for result in message.results:
            if opened := self._open.answer(result):
                opened.fields.update(result=result.text, status=result.status)
                self._history.remember(_under_call_id(result, opened), opened.step)
                prompt.steps.add(opened.step)
            else:
                left.append(result)
        return replace(message, results=tuple(left))


def merged(outputs: Sequence[Message]) -> Message:
    """One reply, out of the items that a model returned."""
    return Message(
        "assistant",
        paragraphs(*(message.text for message in outputs)),
        reasoning=paragraphs(*(message.reasoning for message in outputs)),
        calls=tuple(call for message in outputs for call in message.calls),
        results=tuple(result for message in outputs for result in message.results),
    )


def prompt_text(messages: Iterable[Message]) -> str:
    """Messages as a person would read a prompt."""
    shown = []
    for message in messages:
        calls = (f"{call.name}({text_in(call.arguments)})" for call in message.calls)
        body = paragraphs(_content(message), *calls, *(result.text for result in message.results))
        shown.append(f"[{message.name or message.role}]\n{body}")
    return paragraphs(*shown)


def _unheld(message: Message, prompt: Prompt) -> Message:
    text, reasoning = (
        said if said.strip() and not prompt.holds(said) else ""
        for said in (message.text, message.reasoning)
    )
    calls = tuple(call for call in message.calls if not prompt.holds(call))
    results = tuple(result for result in message.results if not prompt.holds(result))
    return Message(message.role, text, message.name, reasoning, calls, results)


def _under_call_id(result: Result, opened: OpenCall | None) -> Result:
    return replace(result, id=opened.call.id) if opened and not result.id else result


def _pieces(message: Message) -> list[Piece]:
    texts = [text for text in (message.text, message.reasoning) if text.strip()]
    return [*texts, *message.calls, *message.results]


def _kind(message: Message) -> str:
    if message.calls:
        return "tool_call"
    if message.results and (message.role == "tool" or not message.text):
        return "tool_result"
    return "reasoning" if message.reasoning and not message.text else "message"


def _content(message: Message) -> str:
    if not message.reasoning or _kind(message) == "reasoning":
        return message.reasoning or message.text
    quoted = "\n".join(f"> {line}" for line in f"Reasoning: {message.reasoning}".splitlines())
    return paragraphs(quoted, message.text)
