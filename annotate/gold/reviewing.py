"""What a reviewer does to one gold step. None of it touches a vote or a perspective."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import orjson
from django.conf import settings
from django.db import transaction

from annotate.gold import tallies
from annotate.gold.assembly import FOR_NOW, NOT_MERGED_YET, Standing, sources_of, standings_of
from annotate.gold.models import Action, Decision, Text
from annotate.jobs.services import enqueue
from annotate.labeling import blindness
from annotate.labeling.locks import lock_log, lock_member
from annotate.logs.models import Log
from annotate.projects.access import Needs, require, require_unarchived
from annotate.projects.models import Member
from annotate.refusals import Conflict, Invalid, NotFound
from attribution.labels import GoldStep, Point
from attribution.merging import citation_faults, edited, keep_verbatim

AS_TYPED = "Kept verbatim: a reviewer chose so."


def key_of(step: GoldStep) -> str:
    """Names a step's texts, with who made them and whom they cite."""
    merge = step.merge.model_dump(exclude={"note"})
    return hashlib.sha256(orjson.dumps([step.reason, step.ideal_action, merge])).hexdigest()


def seen_of(step: GoldStep) -> str:
    """Names all that a reviewer reads before deciding: the texts and their sources."""
    return hashlib.sha256(f"{sources_of(step)}{key_of(step)}".encode()).hexdigest()


@contextmanager
def under_review(member: Member, log: Log, step: int) -> Iterator[Standing]:
    """The step as it is now, under the log's lock, for someone who may review it."""
    require(member, Needs.REVIEWER)
    require_unarchived(member.project)
    blindness.reveal(member, member.project.logs.filter(pk=log.pk))
    with transaction.atomic():
        lock_member(member)
        require(member, Needs.REVIEWER)
        row = lock_log(log.pk)
        if row.retired:
            raise Conflict("This log is retired, so it is not reviewed.", code="retired")
        standing = standings_of([row])[row.pk].get(step)
        if standing is None:
            raise NotFound(f"Step {step} is not in this log's gold: no vote is for it now.")
        yield standing


def approve(member: Member, log: Log, step: int, seen: str) -> None:
    """A stale text can be approved again, if it still accounts for every perspective."""
    with under_review(member, log, step) as now:
        _require_seen(now, seen)
        if now.gold.review != "approved":
            text = now.gold
            if text.merge.note.startswith((NOT_MERGED_YET, FOR_NOW)):  # no merge will follow now
                merge = text.merge.model_copy(update={"note": AS_TYPED})
                text = text.model_copy(update={"merge": merge})
            _require_true_to_sources(text)
            chosen = now.decision is not None and now.decision.chosen
            _decide(member, log, Action.APPROVED, text, chosen=chosen)


def unapprove(member: Member, log: Log, step: int) -> None:
    """Texts that were edited or chosen stay. Others are open to merging again."""
    with under_review(member, log, step) as now:
        if (last := now.decision) and last.approved:
            log.decisions.create(
                step=step,
                action=Action.UNAPPROVED,
                member=member,
                sources=last.sources,
                perspectives=last.perspectives,
                approved=False,
                chosen=last.chosen,
                **Text.fields_of(now.gold),
            )
            tallies.recount([log.pk])
            if settings.MERGE_MODEL and not last.chosen:
                enqueue("gold.merge", log_id=log.pk)


def edit(
    member: Member,
    log: Log,
    step: int,
    seen: str,
    reason: Iterable[Point],
    ideal_action: Iterable[Point],
) -> None:
    """Replace the texts with the reviewer's own, and approve them."""
    with under_review(member, log, step) as now:
        text = edited(now.gold, member.pseudonym, reason, ideal_action)
        if not _is_approved(now, key_of(text)):
            _require_seen(now, seen)
            if faults := list(citation_faults(text)):
                raise Invalid(faults[0][0], " ".join(fault for _, fault in faults))
            _decide(member, log, Action.EDITED, text, chosen=True)
            Member.objects.filter(pk=member.pk).update(credited=True)


def choose(member: Member, log: Log, step: int, seen: str, key: str) -> None:
    """Go to the verbatim texts, a model's merge or an earlier version, and approve it."""
    with under_review(member, log, step) as now:
        if not _is_approved(now, key):
            _require_seen(now, seen)
            stored = [*now.merges, *log.decisions.filter(step=step)]
            texts = [keep_verbatim(now.gold, AS_TYPED), *(each.put_on(now.gold) for each in stored)]
            text = next((each for each in texts if key_of(each) == key), None)
            if text is None:
                raise Invalid("key", "This step has no such version.")
            _require_true_to_sources(text)
            _decide(member, log, Action.CHOSE, text, chosen=True)


def comment(member: Member, log: Log, step: int, text: str) -> None:
    with under_review(member, log, step):
        if not text.strip():
            raise Invalid("text", "The comment is empty.")
        last = log.comments.filter(step=step, member=member).order_by("pk").last()
        answered = last and log.comments.filter(step=step, pk__gt=last.pk).exists()
        if last is None or last.text != text or answered:
            log.comments.create(step=step, member=member, text=text)


def obstacle(text: GoldStep) -> str:
    """Why these texts cannot be approved for the step's perspectives, or nothing."""
    if faults := [fault for _, fault in citation_faults(text)]:
        return " ".join(faults)
    if text.merge.method == "verbatim" and key_of(text) != key_of(keep_verbatim(text)):
        return "These are no longer the annotators' own words."
    return ""


def _require_true_to_sources(text: GoldStep) -> None:
    if why := obstacle(text):
        raise Conflict(f"{why} Edit the text, or use the verbatim one.", code="outdated")


def _is_approved(now: Standing, key: str) -> bool:
    """A request that is sent twice finds its own work."""
    return now.gold.review == "approved" and key_of(now.gold) == key


def _require_seen(now: Standing, seen: str) -> None:
    if seen != seen_of(now.gold):
        raise Conflict(
            "This step's text or one of its sources has changed since you read it, so nothing "
            "was saved. Read it as it is now, and then try again.",
            code="changed",
        )


def _decide(member: Member, log: Log, action: Action, text: GoldStep, *, chosen: bool) -> None:
    log.decisions.create(
        step=text.step,
        action=action,
        member=member,
        sources=sources_of(text),
        perspectives=Decision.snapshot(text),
        approved=True,
        chosen=chosen,
        **Text.fields_of(text),
    )
    tallies.recount([log.pk])
