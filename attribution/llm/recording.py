"""Storing each reply as it comes, so that work that is done again is not paid for again."""

import hashlib
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Protocol

import orjson

from attribution.labels import Usage
from attribution.llm.budget import Budget
from attribution.llm.model import Failure, Model, Question, Reply, Shape
from attribution.llm.parsing import parse_answer
from attribution.values import Value


class Call(Value):
    """One reply, usable or not."""

    model: str
    text: str
    failure: Failure | None
    usage: Usage


class Ledger(Protocol):
    def recall(self, key: str) -> Call | None: ...

    def admit(self, question: Question[Any], model: Model) -> AbstractContextManager[object]:
        """Surrounds a new call and its `record`. It may wait, or raise to stop the work."""

    def record(self, key: str, call: Call) -> None: ...


class NoLedger:
    """Keeps nothing and refuses nothing."""

    def recall(self, key: str) -> Call | None:
        return None

    @contextmanager
    def admit(self, question: Question[Any], model: Model) -> Iterator[None]:
        yield

    def record(self, key: str, call: Call) -> None:
        pass


class Recorded:
    """A model for one piece of work, such as a sample, which `scope` names.

    Replies are never shared between scopes, nor between two askings of one question in a scope,
    so samples stay independent. Use it from one thread.
    """

    def __init__(self, model: Model, ledger: Ledger, scope: str) -> None:
        self._model, self._ledger, self._scope = model, ledger, scope
        self._asked: Counter[str] = Counter()
        self.usage = Usage()
        """Of every reply that the work rests on, whether new or recalled."""

    @property
    def name(self) -> str:
        return self._model.name

    @property
    def budget(self) -> Budget:
        return self._model.budget

    def ask(self, question: Question[Shape]) -> Reply[Shape]:
        if question.estimate_tokens() > self.budget.prompt_tokens:
            return Reply(Failure.TOO_LONG)
        key = self._key(question)
        call = self._ledger.recall(key) or self._call(key, question)
        self.usage += call.usage
        answer = call.failure or parse_answer(call.text, question.shape)
        return Reply(answer, call.text, call.usage.input_tokens, call.usage.output_tokens)

    def _call(self, key: str, question: Question[Any]) -> Call:
        with self._ledger.admit(question, self._model):
            started = time.monotonic()
            reply = self._model.ask(question)
            usage = Usage(
                calls=1,
                input_tokens=max(reply.input_tokens, 0),
                output_tokens=max(reply.output_tokens, 0),
                seconds=round(time.monotonic() - started, 3),
            )
            failure = reply.answer if isinstance(reply.answer, Failure) else None
            call = Call(model=self.name, text=reply.text, failure=failure, usage=usage)
            self._ledger.record(key, call)
        return call

    def _key(self, question: Question[Any]) -> str:
        asked = [self._scope, self.name, question.system_prompt, question.material]
        digest = hashlib.sha256(orjson.dumps([*asked, question.temperature])).hexdigest()
        self._asked[digest] += 1
        return hashlib.sha256(f"{digest} {self._asked[digest]}".encode()).hexdigest()
