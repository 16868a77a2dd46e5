"""The judging itself: a chain of short jobs, so that other model work gets its turn."""

import time

from django.db import transaction
from django.db.models import F

from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.judging import docket
from annotate.judging.estimates import REPLY_TOKENS
from annotate.judging.models import Ending, Judging
from annotate.launching import catalogue, pacing
from annotate.refusals import Refusal
from annotate.runs import bases
from attribution.llm import Failure, ModelError
from attribution.scoring.judge import Verdict, judge, question

TURN_SECONDS = 15
_LOGS_AT_ONCE = 100
_UNANSWERED_IN_A_ROW = 3


class _Ended(Exception):
    pass


def take_turn(run_id: int, turn: int, progress: Progress) -> None:
    """A job that is run again after it has handed on finds that its turn is over."""
    mine = Judging.objects.filter(run=run_id, turn=turn, ending="", run__project__deleted=False)
    if judging := mine.select_related("run__project").first():
        try:
            _Turn(judging, progress).work()
        except _Ended:
            return


class _Turn:
    def __init__(self, judging: Judging, progress: Progress) -> None:
        self.judging, self.run, self.progress = judging, judging.run, progress
        self.row = Judging.objects.filter(pk=judging.pk, turn=judging.turn)
        self.wanted = self.row.filter(ending="", run__project__deleted=False)
        self.model = catalogue.connected(judging.judge)

    def work(self) -> None:
        judging, basis = self.judging, bases.named(self.run.project, self.run.against)
        logs = docket.logs_of(self.run, basis).order_by("pk")
        if judging.total is None:
            every = docket.entries(self.run, judging.judge, basis, logs, self._go_on)
            self.row.update(total=sum(entry.due for entry in every))
        until, past = time.monotonic() + TURN_SECONDS, judging.past_log
        while chunk := list(logs.filter(pk__gt=past).values_list("pk", flat=True)[:_LOGS_AT_ONCE]):
            some = logs.filter(pk__in=chunk)
            for entry in docket.entries(self.run, judging.judge, basis, some, self._go_on):
                if entry.due:
                    self._settle(entry)
                    if time.monotonic() >= until:
                        self._hand_on()
                        return
            past = chunk[-1]
            self.row.update(past_log=past)
        self.wanted.update(ending=Ending.DONE)

    def _settle(self, entry: docket.Entry) -> None:
        asked = None if entry.elsewhere else question(entry.case, self.model.budget)
        if asked is None:
            self._keep(entry, entry.elsewhere or Verdict(failure=Failure.TOO_LONG), 0)
            return
        expected = asked.estimate_tokens() + REPLY_TOKENS
        if self.judging.spent + expected > self.judging.budget:
            self.wanted.update(ending=Ending.OVER_BUDGET)
            raise _Ended
        pacing.wait_turn(self.model.name, self._go_on)
        self._go_on()
        try:
            verdict = judge(entry.case, self.model)
        except ModelError as error:
            self._go_without(entry, error)
            return
        self.judging.unanswered = 0
        # A server that counts no tokens must not get round the budget.
        self._keep(entry, verdict, verdict.usage.tokens or expected)

    def _go_without(self, entry: docket.Entry, error: ModelError) -> None:
        """The SDK has already retried. One step's bad luck is a missing score; an outage stops."""
        if error.temporary:
            self.judging.unanswered += 1
            self._keep(entry, Verdict(failure="no_reply"), 0)
        if not error.temporary or self.judging.unanswered >= _UNANSWERED_IN_A_ROW:
            raise Refusal(str(error)) from None

    def _keep(self, entry: docket.Entry, verdict: Verdict, tokens: int) -> None:
        judging = self.judging
        judging.spent += tokens
        with transaction.atomic():
            if self.row.update(
                done=F("done") + 1, spent=F("spent") + tokens, unanswered=judging.unanswered
            ):
                docket.keep(self.run, judging.judge, entry, verdict)

    def _hand_on(self) -> None:
        following = self.judging.turn + 1
        with transaction.atomic():
            if self.wanted.update(turn=following):
                job = enqueue("judging.judge", run_id=self.run.pk, turn=following)
                Judging.objects.filter(pk=self.run.pk).update(job=job)

    def _go_on(self, fraction: float = 0) -> None:
        """A point at which to stop, if the worker is stopping or someone has cancelled."""
        self.progress(0)
        if not self.wanted.exists():
            raise _Ended
