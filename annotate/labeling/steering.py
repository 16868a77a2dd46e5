"""How an admin steers who labels what."""

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Greatest, Least

from annotate.labeling import slots
from annotate.labeling.assignment import unseen_logs
from annotate.labeling.locks import lock_annotation, lock_log, lock_logs, lock_member
from annotate.labeling.models import SUBMITTED, UNTIL_RELEASED, Annotation, State
from annotate.labeling.services import votes_changed
from annotate.logs.models import PRIORITIES, Log
from annotate.logs.queries import listed
from annotate.projects import audit, members
from annotate.projects.models import Member, Topic
from annotate.refusals import Conflict

_LOGS_A_QUERY = 2000


def steer_logs(
    by: Member,
    logs: QuerySet[Log],
    *,
    priority: int | None = None,
    retired: bool | None = None,
    extra_opinions: int | None = None,
) -> int:
    """`extra_opinions` is how many are wanted beyond the usual number, or beyond those given."""
    enough = by.project.annotators_per_log
    if retired is False and (made := logs.filter(synthetic=True).only("name").first()):
        raise Conflict(
            f"{made.name} is synthetic, so it cannot join the study. Nothing was restored.",
            code="synthetic",
        )
    with transaction.atomic():
        log_ids = lock_logs(logs)
        for start in range(0, len(log_ids), _LOGS_A_QUERY):
            chunk = Log.objects.filter(pk__in=log_ids[start : start + _LOGS_A_QUERY])
            if priority is not None:
                chunk.update(priority=priority)
            if retired is not None:
                labelled = chunk.filter(label_version__gt=0).exclude(retired=retired)
                votes_changed(list(labelled.values_list("pk", flat=True)))
                chunk.update(retired=retired)
            if retired:  # or they would count towards people's caps
                Annotation.objects.filter(log__in=chunk).update(claimed_until=None)
            if extra_opinions is not None:
                given = Greatest(F("submitted") - enough, 0)
                kept = given if extra_opinions else Least(given, "extra_opinions")
                chunk.update(extra_opinions=kept + extra_opinions)
        wanted = "an extra opinion" if extra_opinions == 1 else f"{extra_opinions} extra opinions"
        deeds = {
            f"Set the priority to {PRIORITIES[priority or 0]} on": priority is not None,
            "Retired": retired,
            "Restored": retired is False,
            f"Asked for {wanted} on": extra_opinions,
            "Withdrew the open extra opinions on": extra_opinions == 0,
        }
        for deed in (deed for deed, done in deeds.items() if done and log_ids):
            audit.record(Topic.ASSIGNMENT, by.user, by.project, f"{deed} {listed(log_ids)}.")
    return len(log_ids)


def assign(by: Member, member: Member, log: Log) -> Annotation:
    """The log waits for them however long they take, until an admin releases it."""
    with transaction.atomic():
        lock_member(member)
        log = lock_log(log.pk)
        draft = member.annotations.filter(log=log).first() or Annotation(member=member, log=log)
        if draft.pk:
            lock_annotation(draft)
        if cause := _why_not_assignable(draft, log):
            raise Conflict(cause, code="not_assignable")
        if not draft.assigned:
            slots.claim(draft, UNTIL_RELEASED)
            text = f"Assigned {log.name} to {member.name}."
            audit.record(Topic.ASSIGNMENT, by.user, by.project, text)
    return draft


def release(by: Member, member: Member, log: Log) -> None:
    """Their draft is kept, and gets no slot again unless the log is assigned to them."""
    with transaction.atomic():
        draft = member.annotations.filter(log=log, trial=False).first()
        if draft:
            lock_annotation(draft)
        if draft is None or draft.state != State.DRAFT:
            raise Conflict(f"{member.name} has no draft of {log.name}.", code="not_held")
        if not draft.released:
            draft.released, draft.claimed_until = True, None
            draft.save(update_fields=["released", "claimed_until"])
            text = f"Released {log.name} from {member.name}."
            audit.record(Topic.ASSIGNMENT, by.user, by.project, text)


def leave_out(by: Member, member: Member, left_out: bool, reason: str = "") -> Member:
    """Their logs are offered again. Counting their labels again may pass those logs' targets."""
    with transaction.atomic():
        with members.changing(member) as member:
            changed, member.left_out = member.left_out != left_out, left_out
        if changed:
            theirs = member.annotations.filter(SUBMITTED)
            votes_changed(lock_logs(by.project.logs.filter(pk__in=theirs.values("log"))))
            where = "Left the labels of {} out of" if left_out else "Put the labels of {} back in"
            text = f"{where.format(member.name)} the gold."
            audit.record(Topic.ROLES, by.user, by.project, text, reason)
    return member


def _why_not_assignable(draft: Annotation, log: Log) -> str | None:
    member = draft.member
    if not member.may_label or member.user_id is None:
        return f"{member.name} may not label at present."
    if log.synthetic:
        return f"{log.name} is synthetic, and only for screening."
    if log.retired:
        return f"{log.name} is retired. Restore it first."
    if draft.pk and (draft.trial or draft.state != State.DRAFT):
        return f"{member.name} has already had {log.name}."
    if draft.locked or not (draft.pk or unseen_logs(member).filter(pk=log.pk).exists()):
        return f"{member.name} has seen the results or the key of {log.name}."
    if slots.free_slots(member.project, log, slots.live_claims().exclude(member=member)) < 1:
        return f"{log.name} has no open slot. Release one, or ask for an extra opinion."
    if not draft.claimed and slots.at_cap(member):
        return f"{member.name} has reached their cap. Raise it first."
    return None
