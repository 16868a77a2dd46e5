"""Logs, and a model that follows the loopback server's scripts without the wire."""

import json

from attribution.llm import Budget, Reply
from attribution.llm.parsing import parse_answer
from attribution.llm.recording import NoLedger
from attribution.llm.schema import strict_schema
from attribution.logs import Log, Step
from attribution.methods import METHODS, Settings, run_sample
from tests.scripted_model import Request, Say

ASKING = [name for name, method in METHODS.items() if method.needs_model]
ONE_STAGE = ["sampling", "all-at-once", "step-by-step", "binary-search"]


def log_of(steps, name="trip", text="Looked at the timetable.", **fields):
    turns = [Step(agent=f"Agent{n % 3}", content=f"{text} ({n})") for n in range(steps)]
    return Log(id=name, steps=turns, **{"task": "When does the ferry leave?", **fields})


def fault(step, **fields):
    texts = {"reason": "Wrong day.", "ideal_action": "Check the day.", "confidence": 0.5}
    return {"step": step, "agent": "Agent0", "category": "Planning Error", **texts, **fields}


def sample(method, log, model, **settings):
    chosen = Settings(**settings)
    return run_sample(METHODS[method], log, model, settings=chosen, sample=0, ledger=NoLedger())


def steps_of(prediction):
    return [entry.step for entry in prediction.steps]


def shown(request):
    return [entry["step"] for entry in request.fenced("log")]


class Direct:
    """Its replies come in order, and the last one repeats. It counts tokens as we estimate them."""

    name = "direct:model"

    def __init__(self, *replies, context=32_000):
        self.budget, self.requests, self._replies = Budget(context), [], list(replies)

    def ask(self, question):
        body = {
            "messages": [{"content": question.system_prompt}, {"content": question.material}],
            "response_format": {"json_schema": {"schema": strict_schema(question.shape)}},
        }
        self.requests.append(request := Request("/chat/completions", {}, body))
        reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        reply = reply(request) if callable(reply) else reply
        text = json.dumps(reply.content if isinstance(reply, Say) else reply)
        return Reply(parse_answer(text, question.shape), text, question.estimate_tokens(), 20)
