"""The ledger of one sample in a batch."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from attribution.labels import Usage
from attribution.llm import Model, ModelError, Question, estimate_tokens
from attribution.llm.allowance import Allowance
from attribution.llm.model import UNSERVED
from attribution.llm.recording import Call
from attribution.llm.reply_file import ReplyFile


class SampleLedger:
    def __init__(
        self, work: str, allowance: Allowance, replies: ReplyFile | None, *, retry_failed: bool
    ) -> None:
        self._work, self._allowance, self._replies = work, allowance, replies
        self._retry_failed = retry_failed
        self._prompt_tokens = 0
        self._key = self._model = ""
        self.reused = 0
        self.asked_at: float | None = None
        """When its last new call began."""
        self.unserved_before = False

    def recall(self, key: str) -> Call | None:
        call = self._replies.recall(self._work, key) if self._replies else None
        self._key, self.unserved_before = key, call is not None and call.failure in UNSERVED
        if call is None or (call.failure and self._retry_failed):
            return None
        self.reused += 1
        return call

    @contextmanager
    def admit(self, question: Question[Any], model: Model) -> Iterator[None]:
        self._prompt_tokens, self._model = question.estimate_tokens(), model.name
        with self._allowance.turn(self._prompt_tokens, model.budget.reply_tokens):
            self.asked_at = time.time()
            yield

    def record_unserved(self, error: ModelError) -> None:
        """In place of the last call's reply, so that only a retry asks it again."""
        if self._replies:
            call = Call(model=self._model, text="", failure=error.failure, usage=Usage())
            self._replies.record(self._work, self._key, call)

    def record(self, key: str, call: Call) -> None:
        self._allowance.charge(call.usage, self._prompt_tokens + estimate_tokens(call.text))
        if self._replies:
            self._replies.record(self._work, key, call)
