"""A trial's marks beside its keys. Only submitted work is read, and never a draft."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from django.db.models.functions import Left
from pydantic import Field

from annotate.projects.access import require_active
from annotate.projects.models import Member
from annotate.refusals import Forbidden, NotFound
from annotate.screening import keys
from annotate.screening.models import KeyStep, Trial, TrialLog
from annotate.screening.queries import logs_of, require_may_review
from annotate.screening.standing import standing_of
from attribution.screening import Match, Measures, match, measure
from attribution.values import Value

_EXCERPT = 240


class ComparedStep(KeyStep):
    """What the key or the candidate says of a step, with the start of the step itself."""

    agent: str
    excerpt: str
    category: str = ""
    quote: str = ""
    decisive: bool = False


class ComparedRow(Match):
    key: ComparedStep | None
    mark: ComparedStep | None
    accepted_before: int | None = Field(
        description="How many other, decided trials had this step accepted. Null for a candidate."
    )


class TrialMeasures(Measures):
    logs: int = Field(description="The submitted logs, on which the rest is measured.")
    active_seconds: float | None
    """Null when the workspace recorded none, like `steps_read`."""
    steps: int
    steps_read: int | None


class ComparedLog(Value):
    log: str
    key_origin: str
    rows: tuple[ComparedRow, ...]
    measures: TrialMeasures | None
    unmeasured: str | None = Field(description="Why `measures` is null.")


class Comparison(Value):
    logs: tuple[ComparedLog, ...]
    total: TrialMeasures | None
    unmeasured: str | None = Field(description="Why `total` is null.")


class TrialReview(Comparison):
    id: int
    candidate: int
    name: str
    finished: bool
    correctness: int | None
    consistency: int | None
    explanation: int | None
    feedback: str
    show_key: bool
    revision: int
    result: str | None
    reviewer: str | None
    decided_at: datetime | None


def for_reviewer(reviewer: Member, trial: Trial, *, confirmed: bool = False) -> TrialReview:
    require_may_review(reviewer, trial.member)
    logs = logs_of(trial)
    keys.reveal(reviewer, logs, confirmed=confirmed)
    others = TrialLog.objects.filter(annotation__log__in=logs).exclude(trial=trial)
    decided = others.exclude(trial__result="").values_list("annotation__log", "accepted")
    before = Counter((log_id, step) for log_id, steps in decided for step in steps)
    return TrialReview(
        **dict(_compare(trial, before)),
        id=trial.pk,
        candidate=trial.member_id,
        name=trial.member.name,
        finished=trial.finished,
        correctness=trial.correctness,
        consistency=trial.consistency,
        explanation=trial.explanation,
        feedback=trial.feedback,
        show_key=trial.show_key,
        revision=trial.revision,
        result=trial.result or None,
        reviewer=trial.reviewer.name if trial.reviewer else None,
        decided_at=trial.decided_at,
    )


def for_candidate(candidate: Member, trial_id: int) -> tuple[Trial, Comparison]:
    """The decision has already taken them out of these logs' pools."""
    trial = next((each for each in standing_of(candidate).trials if each.pk == trial_id), None)
    if trial is None:
        raise NotFound("You have no such trial.")
    require_active(candidate)
    if not (trial.result and trial.show_key):
        raise Forbidden("A key is shown only with your result, and if the reviewer chooses to.")
    return trial, _compare(trial, None)


def _compare(trial: Trial, before: Counter[tuple[int, int]] | None) -> Comparison:
    logs, submitted = [], []
    every_row: list[ComparedRow] = []
    for each in trial.logs.all():
        rows = _rows(each, before) if each.annotation.submission else []
        if each.annotation.submission:
            submitted.append(each)
        every_row += rows
        logs.append(
            ComparedLog(
                log=each.annotation.log.name,
                key_origin=each.key_origin,
                rows=tuple(rows),
                measures=_measures([each], rows) if each in submitted else None,
                unmeasured=None if each in submitted else "This log has not been submitted.",
            )
        )
    return Comparison(
        logs=tuple(logs),
        total=_measures(submitted, every_row) if submitted else None,
        unmeasured=None if submitted else "No log has been submitted.",
    )


def _rows(each: TrialLog, before: Counter[tuple[int, int]] | None) -> list[ComparedRow]:
    log, submission = each.annotation.log, each.annotation.submission
    key = {step["step"]: step for step in each.key}
    marks = {mark.step: dict(mark) for mark in submission.as_values()} if submission else {}
    steps = log.steps.filter(number__in={*key, *marks})
    starts = steps.values_list("number", "agent", Left("content", _EXCERPT + 1))
    shown = {number: {"agent": agent, "excerpt": _cut(text)} for number, agent, text in starts}
    rows = []
    for found in match(key, marks, each.accepted):
        wanted, marked = found.key_step, found.marked_step
        times = before[log.pk, marked] if before and marked is not None else 0
        rows.append(
            ComparedRow(
                **dict(found),
                key=None if wanted is None else ComparedStep(**key[wanted], **shown[wanted]),
                mark=None if marked is None else ComparedStep(**marks[marked], **shown[marked]),
                accepted_before=None if before is None else times,
            )
        )
    return rows


def _measures(logs: Sequence[TrialLog], rows: Sequence[Match]) -> TrialMeasures:
    work = [each.annotation for each in logs]
    return TrialMeasures(
        **dict(measure(rows)),
        logs=len(work),
        active_seconds=sum(each.active_seconds for each in work) or None,
        steps=sum(each.log.step_count for each in work),
        steps_read=sum(len(each.read) for each in work) or None,
    )


def _cut(text: str) -> str:
    return f"{text[:_EXCERPT]}…" if len(text) > _EXCERPT else text
