"""One sample's replies, kept in the database, and the gate that each new call must pass."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from annotate.jobs.models import JobState
from annotate.launching import pacing, shifts
from annotate.launching.models import Launch, Reply, Shift, Stop, Try
from attribution.llm import Failure, Model, Question, estimate_tokens
from attribution.llm.recording import Call

_LOOK_AGAIN_SECONDS = 0.2


class DatabaseLedger:
    """`check_in` comes before each call and during each wait, and may raise to end the shift."""

    def __init__(self, shift: Shift, sample: Try, check_in: Callable[[], None]) -> None:
        self._shift, self._sample, self._check_in = shift, sample, check_in
        self._own = Shift.objects.filter(pk=shift.pk)
        self._prompt_tokens = 0
        self.asked_at: float | None = None
        """When its last new call began."""

    def recall(self, key: str) -> Call | None:
        stored = Reply.objects.filter(**self._place(), key=key, superseded=False).first()
        return Call.model_validate_json(stored.call) if stored else None

    @contextmanager
    def admit(self, question: Question[Any], model: Model) -> Iterator[None]:
        self._prompt_tokens = question.estimate_tokens()
        self._check_in()
        while not self._reserve(model):
            time.sleep(_LOOK_AGAIN_SECONDS)
            self._check_in()
        try:
            pacing.wait_turn(model.name, lambda _: self._check_in())
        except BaseException:
            self._own.update(reserved=None)
            raise
        self.asked_at = time.time()
        yield

    def record(self, key: str, call: Call) -> None:
        """Even if the run has stopped meanwhile, since the call is paid for."""
        with shifts.locked(self._shift.run_id) as launch:
            if launch.run.project.deleted:
                return
            Reply.objects.create(
                **self._place(), key=key, failure=call.failure or "", call=call.model_dump_json()
            )
            launch.calls += 1
            launch.input_tokens += call.usage.input_tokens
            launch.output_tokens += call.usage.output_tokens
            if not call.usage.tokens and call.failure is not Failure.TOO_LONG:
                launch.guessed_tokens += self._prompt_tokens + estimate_tokens(call.text)
            launch.save(update_fields=["calls", "input_tokens", "output_tokens", "guessed_tokens"])
            self._own.update(reserved=0)

    def _reserve(self, model: Model) -> bool:
        """Whether the prompt fits the budget, even if every call under way takes all that it can.

        Only the last call's own reply can therefore pass the budget.
        """
        with shifts.locked(self._shift.run_id) as launch:
            if not shifts.is_working(launch):
                raise shifts.ShiftOver
            others = launch.run.shifts.exclude(pk=self._shift.pk).exclude(reserved=None)
            live = others.filter(job__state=JobState.RUNNING).values_list("reserved", flat=True)
            held = [tokens or 0 for tokens in live]
            calls = 1 + sum(map(bool, held))
            if not (lack := _lack(launch, self._prompt_tokens + sum(held), calls)):
                self._own.update(reserved=self._prompt_tokens + model.budget.reply_tokens)
                return True
            self._own.update(reserved=None)
            if not held:
                shifts.stop(launch, Stop.BUDGET, lack)
            return False

    def _place(self) -> dict[str, int]:
        sample = self._sample
        return {"run_id": sample.run_id, "log_id": sample.log_id, "number": sample.number}


def _lack(launch: Launch, tokens: int, calls: int) -> str:
    if launch.budget_calls is not None and launch.calls + calls > launch.budget_calls:
        return f"The next call would pass the budget of calls, {launch.budget_calls:,}."
    if launch.budget_tokens is not None and launch.tokens + tokens > launch.budget_tokens:
        return f"The next call would pass the budget of tokens, {launch.budget_tokens:,}."
    return ""
