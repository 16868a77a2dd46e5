"""What a person does to their own annotation, apart from `saving` a mark."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, F, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotate.jobs.services import enqueue
from annotate.labeling import renewal, slots
from annotate.labeling.locks import lock_annotation, lock_log, lock_member
from annotate.labeling.models import Annotation, Mark, State, Submission
from annotate.labeling.queries import open_returns, votes
from annotate.logs.models import Log
from annotate.projects.access import require_active, require_unarchived
from annotate.refusals import Conflict, Invalid, Refusal

_LONGEST_PAUSE = timedelta(minutes=2)
_LOGS_A_JOB = 200


def submit(annotation: Annotation) -> None:
    """Make the marks count as a vote. Submitting twice is submitting once."""
    with transaction.atomic():
        lock_member(annotation.member)
        log = lock_log(annotation.log_id)
        lock_annotation(annotation)
        if annotation.state == State.SUBMITTED:
            return
        require_editable(annotation)
        slots.require_submittable(annotation, log)
        marks = list(annotation.marks.filter(failure=True))
        _require_complete(marks)
        annotation.submission = Submission.objects.create(
            annotation=annotation,
            marks=[mark.as_value().model_dump() for mark in marks],
            requested=open_returns(annotation).exists(),
            guidelines_version=annotation.member.guidelines_seen,
        )
        annotation.state, annotation.claimed_until = State.SUBMITTED, None
        annotation.save()
        if not annotation.trial:
            votes_changed([log.pk])


def skip(annotation: Annotation, reason: str) -> None:
    """Give the slot back. A skip is no vote."""
    if not reason.strip():
        raise Invalid("reason", "Say why you are skipping this log.")
    require_unarchived(annotation.member.project)
    require_active(annotation.member)
    if annotation.trial:
        raise Conflict("A trial log cannot be skipped.", code="trial")
    with transaction.atomic():
        lock_annotation(annotation)
        if annotation.state == State.SKIPPED:
            return
        if annotation.state != State.DRAFT:
            raise Conflict("You have submitted this log, so you cannot skip it.", code="submitted")
        annotation.state, annotation.claimed_until = State.SKIPPED, None
        annotation.skip_reason = reason
        annotation.save()


def revise(annotation: Annotation) -> None:
    """Reopen submitted work. The submitted version keeps its vote until the next submit."""
    if annotation.trial:
        raise Conflict("A trial log cannot be revised once it is submitted.", code="trial")
    slots.require_may_label(annotation.member)
    with transaction.atomic():
        log = lock_log(annotation.log_id)
        lock_annotation(annotation)
        # A sheet can store an annotation in the very moment in which its author sees the results.
        annotation.locked |= annotation.log.exposures.filter(member=annotation.member).exists()
        if annotation.state == State.SUBMITTED:
            if log.settled and not annotation.locked:
                raise Conflict(
                    "This log's gold is approved or released, so you can revise it only if a "
                    "reviewer returns it to you.",
                    code="settled",
                )
            annotation.state = State.REVISING
        require_editable(annotation)
        annotation.save()


def record_activity(
    annotation: Annotation, *, seconds: float = 0, read: Iterable[int] = (), position: int = 0
) -> None:
    for step in read:
        require_step(annotation.log.step_count, "read", step)
    require_step(annotation.log.step_count, "position", position)
    if annotation.member.suspended or annotation.member.project.archived:
        seconds = 0  # timesheets may be paid
    renewal.stay_active(annotation)
    with transaction.atomic():
        lock_annotation(annotation)
        require_editable(annotation)
        # Two tabs, or a report sent twice, cannot add up to more time than has passed.
        now = timezone.now()
        counted = max(timedelta(), min(timedelta(seconds=seconds), now - annotation.timed_until))
        annotation.active_seconds += counted.total_seconds()
        annotation.timed_until = max(annotation.timed_until + counted, now - _LONGEST_PAUSE)
        annotation.read = sorted({*annotation.read, *read})
        annotation.position = position
        annotation.save()
        if counted:
            today, _ = annotation.days.get_or_create(day=now.date())
            today.seconds += counted.total_seconds()
            today.save()


def votes_changed(log_ids: Sequence[int]) -> None:
    """Call it holding the logs' locks. The count is made afresh, so it cannot drift."""
    counts = votes().filter(log=OuterRef("pk")).values("log").annotate(n=Count("pk"))
    for start in range(0, len(log_ids), _LOGS_A_JOB):
        chunk = list(log_ids[start : start + _LOGS_A_JOB])
        Log.objects.filter(pk__in=chunk).update(
            submitted=Coalesce(Subquery(counts.values("n")), 0),
            label_version=F("label_version") + 1,
        )
        enqueue("gold.refresh", log_ids=chunk)
        enqueue("agreement.recount", log_ids=chunk)


def require_step(steps: int, field: str, step: int) -> None:
    if not 0 <= step < steps:
        raise Invalid(field, f"{field}: this log has steps 0 to {steps - 1}, and no step {step}.")


def require_editable(annotation: Annotation) -> None:
    if annotation.locked and annotation.trial:
        raise Conflict("This trial is over.", code="locked")
    if annotation.locked:
        raise Conflict(
            "You have seen this log's results, so your labels are locked.", code="locked"
        )
    if annotation.state == State.SUBMITTED:
        raise Conflict("This log is submitted. Revise it to make changes.", code="submitted")
    if annotation.state == State.SKIPPED:
        raise Conflict("You skipped this log.", code="skipped")


def _require_complete(marks: Sequence[Mark]) -> None:
    missing = [
        (mark.step, field)
        for mark in marks
        for field in ("reason", "ideal_action")
        if not getattr(mark, field).strip()
    ]
    if missing:
        raise Refusal(
            " ".join(f"Step {step} has no {field}." for step, field in missing),
            code="incomplete",
            missing=[{"step": step, "field": field} for step, field in missing],
        )
