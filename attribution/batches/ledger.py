"""The ledger of one sample in a batch."""

from contextlib import AbstractContextManager
from typing import Any

from attribution.llm import Model, Question, estimate_tokens
from attribution.llm.allowance import Allowance
from attribution.llm.recording import Call
from attribution.llm.reply_file import ReplyFile


class SampleLedger:
    def __init__(
        self, work: str, allowance: Allowance, replies: ReplyFile | None, *, retry_failed: bool
    ) -> None:
        self._work, self._allowance, self._replies = work, allowance, replies
        self._retry_failed = retry_failed
        self._prompt_tokens = 0
        self.reused = 0

    def recall(self, key: str) -> Call | None:
        call = self._replies.recall(self._work, key) if self._replies else None
        if call is None or (call.failure and self._retry_failed):
            return None
        self.reused += 1
        return call

    def admit(self, question: Question[Any], model: Model) -> AbstractContextManager[object]:
        self._prompt_tokens = question.estimate_tokens()
        return self._allowance.turn(self._prompt_tokens, model.budget.reply_tokens)

    def record(self, key: str, call: Call) -> None:
        self._allowance.charge(call.usage, self._prompt_tokens + estimate_tokens(call.text))
        if self._replies:
            self._replies.record(self._work, key, call)
