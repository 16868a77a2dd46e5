"""SWE-agent's `.traj` files: each thought, action and observation together is one step."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from attribution.formats.conversations.message import Call, Message, Result, paragraphs
from attribution.formats.conversations.messages import content_text, read_message
from attribution.formats.conversations.transcript import Transcript
from attribution.formats.digging import (
    name_in,
    number_in,
    object_in,
    objects_in,
    text_in,
    unwrapped,
)
from attribution.formats.documents import Document
from attribution.formats.fields import Note, fields_of
from attribution.formats.log_format import LogFormat, one_log_a_record
from attribution.formats.problems import Refusal


def _recognises(document: Document) -> bool:
    return any(_is_run(_chosen_attempt(fields)) for fields in document.sampled_objects())


def _is_run(fields: dict[str, Any]) -> bool:
    turns = fields.get("trajectory")
    if turns == []:
        return "history" in fields and "info" in fields
    return any(
        {"action", "observation"} <= turn.keys()
        and ("history" in fields or {"thought", "response"} <= turn.keys())
        for turn in objects_in(turns)[:1]
    )


def _chosen_attempt(fields: dict[str, Any]) -> dict[str, Any]:
    """An agent that retries puts its best attempt at the top, once it has chosen one."""
    attempts = objects_in(fields.get("attempts"))
    return attempts[-1] if attempts and "trajectory" not in fields else fields


def _convert(whole: dict[str, Any], note: Note) -> dict[str, Any]:
    fields = _chosen_attempt(whole)
    if len(objects_in(whole.get("attempts"))) > 1:
        note("the file holds several attempts; only the chosen one, or else the last, was read")
    if not isinstance(fields.get("trajectory"), list) or not fields["trajectory"]:
        raise Refusal('"trajectory" lists no steps: the agent stopped before its first action')
    history = [item for item in objects_in(fields.get("history")) if not item.get("is_demo")]
    run = _Run(history)
    for number, turn in enumerate(fields["trajectory"]):
        run.add(fields_of(turn, f"step {number}"))
    info, config = object_in(fields.get("info")), object_in(unwrapped(fields.get("replay_config")))
    model = object_in(object_in(config.get("agent")).get("model")).get("name")
    metadata = {"exit_status": name_in(info.get("exit_status")), "model": name_in(model)}
    instructions = _first_text(history, "system") or run.transcript.instructions.get(run.agent)
    return {
        "task": _first_text(history, "user") or run.transcript.task,
        "task_id": name_in(object_in(config.get("problem_statement")).get("id")),
        "final_answer": text_in(info.get("submission")) or None,
        "succeeded": info["resolved"] if isinstance(info.get("resolved"), bool) else None,
        "agents": [{"name": run.agent, "instructions": instructions or ""}],
        "metadata": {name: value for name, value in metadata.items() if value},
        "steps": run.transcript.steps,
    }


def _first_text(history: list[dict[str, Any]], role: str) -> str:
    return next(
        (content_text(each.get("content")) for each in history if each.get("role") == role), ""
    )


def _action(item: dict[str, Any]) -> str:
    return text_in(item.get("action")).strip()


class _Run:
    def __init__(self, history: list[dict[str, Any]]) -> None:
        self.transcript = Transcript()
        self.agent = name_in(*(item.get("agent") for item in history), "swe-agent")
        self._replies: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        for item in reversed(history):
            self._replies[_action(item)].append(item)
        self._steps_of: defaultdict[str, list[int]] = defaultdict(list)
        self._observations: list[str] = []
        self._state: dict[str, Any] = {}

    def add(self, turn: dict[str, Any]) -> None:
        number, action = len(self._observations), _action(turn)
        observation = content_text(turn.get("observation"))
        reply = self._replies[action].pop() if action and self._replies[action] else {}
        said = read_message(reply) or Message("assistant")
        text = text_in(turn.get("thought")) or ("" if action else text_in(turn.get("response")))
        outcome = paragraphs(observation, self._change_of_state(turn))
        calls, results = [], []
        if action:
            tool = said.calls[0].name if said.calls else name_in(action.split(None, 1)[0])
            calls.append(Call(tool, action, f"step {number}"))
        if action or observation.strip():
            results.append(Result(outcome, "observation", f"step {number}"))
        thinking = (
            text_in(each.get("thinking")) for each in objects_in(reply.get("thinking_blocks"))
        )
        reasoning = said.reasoning or paragraphs(*thinking)
        self.transcript.add_model_call(
            self.agent,
            self._given(objects_in(turn.get("query"))),
            [Message("assistant", text, "", reasoning, tuple(calls), tuple(results))],
            one_step=True,
            duration=max(number_in(turn.get("execution_time")) or 0, 0) or None,
        )
        self._steps_of[action].append(number)
        self._observations.append(observation)

    def _change_of_state(self, turn: dict[str, Any]) -> str:
        before, self._state = self._state, object_in(unwrapped(turn.get("state")))
        return "\n".join(
            f"[state] {name}: {text_in(value)}"
            for name, value in self._state.items()
            if value != before.get(name, "")
        )

    def _given(self, query: list[dict[str, Any]]) -> Iterator[Message]:
        """The prompt rewords each earlier turn, so a turn is known by its action."""
        met: Counter[str] = Counter()
        step = None
        for item in query:
            answered, step, action = step, None, _action(item)
            if action and not item.get("is_demo") and met[action] < len(self._steps_of[action]):
                step = self._steps_of[action][met[action]]
                met[action] += 1
                yield Message("assistant", calls=(Call("", action, f"step {step}"),))
            elif message := read_message(item):
                text = paragraphs(message.text, *(result.text for result in message.results))
                if answered is None:
                    yield message
                elif not _shows(text, self._observations[answered]):
                    yield Message("observation", text)


def _shows(text: str, observation: str) -> bool:
    """If not, the model was given a cut or elided observation, which is worth seeing."""
    return len(observation) <= 2 * len(text) + 80 and (
        observation.replace("\r", "").strip() in text.replace("\r", "")
    )


FORMAT = LogFormat("swe-agent", _recognises, one_log_a_record(_convert))
