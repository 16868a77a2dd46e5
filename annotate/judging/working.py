"""The judging itself: a chain of short jobs, so that other model work gets its turn."""

import json
import time

from django.db import transaction
from django.db.models import F, QuerySet

from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.judging import docket
from annotate.judging.estimates import REPLY_TOKENS
from annotate.judging.models import Ending, Judging
from annotate.launching import catalogue, pacing
from annotate.logs.models import Log
from annotate.projects.models import Project
from annotate.refusals import Refusal
from annotate.runs import bases
from attribution.llm import Failure, ModelError
from attribution.llm.setbacks import Setbacks
from attribution.scoring.judge import Verdict, judge, question

TURN_SECONDS = 15
_LOGS_AT_ONCE = 100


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
        self.setbacks = Setbacks(**judging.setbacks)

    def work(self) -> None:
        self._go_on()
        judging, basis = self.judging, bases.named(self.run.project, self.run.against)
        logs = docket.logs_of(self.run, basis).order_by("pk")
        if judging.total is None:
            every = docket.entries(self.run, judging.judge, basis, logs, self._go_on)
            self.row.update(total=sum(entry.due for entry in every))
        until = time.monotonic() + TURN_SECONDS
        self._pass(basis, logs, until)
        if not judging.second_pass and (self.setbacks.put_off or self.setbacks.at_fault):
            judging.second_pass, judging.past_log = True, 0
            self.row.update(second_pass=True, past_log=0)
            self._pass(basis, logs, until)
        self._keep(self._failed(self.setbacks.finish()))
        if self.setbacks.held:
            raise Refusal(self.setbacks.trouble)
        self.wanted.update(ending=Ending.DONE)

    def _pass(self, basis: bases.Basis, logs: QuerySet[Log], until: float) -> None:
        past = self.judging.past_log
        while chunk := list(logs.filter(pk__gt=past).values_list("pk", flat=True)[:_LOGS_AT_ONCE]):
            some = logs.filter(pk__in=chunk)
            for entry in docket.entries(self.run, self.judging.judge, basis, some, self._go_on):
                if entry.due and not self._put_off(entry):
                    self._settle(entry)
                    if time.monotonic() >= until:
                        self._hand_on()
                        raise _Ended
            past = chunk[-1]
            self.row.update(past_log=past)

    def _put_off(self, entry: docket.Entry) -> bool:
        if self.judging.second_pass:
            return any(entry.inputs in held.work for held in self.setbacks.held)
        return str(entry.log_id) in self.setbacks.put_off

    def _settle(self, entry: docket.Entry) -> None:
        asked = None if entry.elsewhere else question(entry.case, self.model.budget)
        if asked is None:
            self._keep({entry.place: entry.elsewhere or Verdict(failure=Failure.TOO_LONG)})
            return
        expected = asked.estimate_tokens() + REPLY_TOKENS
        if self.judging.spent + expected > self.judging.budget_tokens:
            self.wanted.update(ending=Ending.OVER_BUDGET)
            raise _Ended
        pacing.wait_turn(self.model.name, self._go_on)
        self._go_on()
        try:
            verdict = judge(entry.case, self.model)
        except ModelError as error:
            self._go_without(entry, error)
            return
        failed = self._failed(self.setbacks.answered(str(entry.log_id), time.time()))
        # A server that counts no tokens must not get round the budget.
        self._keep(failed | {entry.place: verdict}, verdict.usage.tokens or expected)

    def _go_without(self, entry: docket.Entry, error: ModelError) -> None:
        """The SDK has already retried. One log's own error is a missing score; an outage stops."""
        if error.failure:
            work = json.dumps([*entry.place, error.failure])
            self._keep(self._failed(self.setbacks.erred(str(entry.log_id), work, str(error))))
        if not error.failure or self.setbacks.outage:
            raise Refusal(str(error)) from None

    def _failed(self, works: list[str]) -> dict[docket.Place, Verdict]:
        return {
            (log_id, step, inputs): Verdict(failure=Failure(kind))
            for log_id, step, inputs, kind in map(json.loads, works)
            if Log.objects.filter(pk=log_id).exists()
        }

    def _keep(self, verdicts: dict[docket.Place, Verdict], tokens: int = 0) -> None:
        self.judging.spent += tokens
        with transaction.atomic():
            if self.row.update(
                done=F("done") + len(verdicts),
                spent=F("spent") + tokens,
                setbacks=self.setbacks.model_dump(mode="json"),
            ):
                for place, verdict in verdicts.items():
                    docket.keep(self.run, self.judging.judge, place, verdict)

    def _hand_on(self) -> None:
        following = self.judging.turn + 1
        with transaction.atomic():
            if self.wanted.update(turn=following):
                job = enqueue("judging.judge", run_id=self.run.pk, turn=following)
                Judging.objects.filter(pk=self.run.pk).update(job=job)

    def _go_on(self, fraction: float = 0) -> None:
        """A point at which to stop, if the worker is stopping or the judging is unwanted."""
        self.progress(0)
        project = Project.objects.only("state").filter(pk=self.run.project_id).first()
        if project and project.archived:
            self.wanted.update(ending=Ending.CANCELLED)
        if not self.wanted.exists():
            raise _Ended
