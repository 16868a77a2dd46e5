"""A log's gold as its reviewers see it: with versions, changed sources and discussion."""

from collections.abc import Sequence
from datetime import datetime

from annotate.gold.assembly import Standing, standings_of
from annotate.gold.models import Comment, Decision, Remerge
from annotate.gold.review_values import (
    ChangedSource,
    LogReview,
    MergingAgain,
    ReviewDeed,
    StepComment,
    StepReview,
    TextVersion,
)
from annotate.gold.reviewing import key_of, obstacle, seen_of
from annotate.jobs.models import JobState
from annotate.labeling import blindness
from annotate.labeling.queries import left_out_labels
from annotate.logs.models import Log
from annotate.projects.models import Member
from annotate.refusals import NotFound
from attribution.labels import Perspective
from attribution.merging import keep_verbatim, needs_model


def log_review(member: Member, log: Log, *, confirmed: bool = False) -> LogReview:
    blindness.reveal(member, member.project.logs.filter(pk=log.pk), confirmed=confirmed)
    return LogReview(
        log=log.name,
        annotations=log.submitted,
        complete=log.submitted >= member.project.annotators_per_log,
        retired=log.retired,
        left_out_annotators=left_out_labels(member.project, log=log),
        steps=tuple(_reviews(member, log)),
    )


def step_review(member: Member, log: Log, step: int) -> StepReview:
    blindness.reveal(member, member.project.logs.filter(pk=log.pk))
    for review in _reviews(member, log, step):
        return review
    raise NotFound(f"Step {step} is not in this log's gold: no vote is for it now.")


def _reviews(viewer: Member, log: Log, only: int | None = None) -> list[StepReview]:
    # Read first, so that a job that is seen to be done has left its outcome in what follows.
    remerges = {each.step: each for each in log.remerges.select_related("job").order_by("pk")}
    standings = standings_of([log])[log.pk]
    numbers = [number for number in standings if only in (None, number)]
    agents = dict(log.steps.filter(number__in=numbers).values_list("number", "agent"))
    decisions = list(log.decisions.select_related("member").order_by("pk"))
    comments = list(log.comments.select_related("member").order_by("pk"))
    return [
        _review(
            viewer,
            standings[number],
            agents[number],
            [each for each in decisions if each.step == number],
            [each for each in comments if each.step == number],
            remerges.get(number),
        )
        for number in numbers
    ]


def _review(
    viewer: Member,
    now: Standing,
    agent: str,
    decisions: Sequence[Decision],
    comments: Sequence[Comment],
    remerge: Remerge | None,
) -> StepReview:
    return StepReview(
        gold=now.gold.model_copy(update={"agent": agent}),
        seen=seen_of(now.gold),
        obstacle=obstacle(now.gold),
        mergeable=needs_model(now.gold),
        changes=_changes(now),
        versions=_versions(now, decisions),
        history=tuple(
            ReviewDeed(action=d.action, by=d.member and _name(viewer, d.member), at=d.created_at)
            for d in decisions
        ),
        comments=tuple(
            StepComment(by=_name(viewer, c.member), at=c.created_at, text=c.text) for c in comments
        ),
        merging_again=_merging_again(now, remerge) if remerge else None,
    )


def _name(viewer: Member, member: Member) -> str:
    """A reviewer may also have labelled, and researchers know annotators only by pseudonym."""
    return f"{member.name} ({member.pseudonym})" if viewer.is_reviewer else member.pseudonym


def _changes(now: Standing) -> tuple[ChangedSource, ...] | None:
    if now.decision is None or now.gold.review != "stale":
        return ()
    if now.decision.perspectives is None:
        return None
    before = {view["annotator"]: Perspective(**view) for view in now.decision.perspectives}
    after = {view.annotator: view for view in now.gold.perspectives}
    return tuple(
        ChangedSource(annotator=name, before=before.get(name), after=after.get(name))
        for name in sorted(before | after)
        if _texts(before.get(name)) != _texts(after.get(name))
    )


def _texts(view: Perspective | None) -> tuple[str, str] | None:
    return (view.reason, view.ideal_action) if view else None


def _versions(now: Standing, decisions: Sequence[Decision]) -> tuple[TextVersion, ...]:
    """The verbatim texts, and then the others, newest first."""
    merges = [text for text in now.merges if text.by_model]
    fresh = merges[-1] if merges and now.held and _is_news(now, merges[-1].created_at) else None
    found = {}
    for stored in [None, *sorted([*merges, *decisions], key=lambda text: text.created_at)]:
        text = stored.put_on(now.gold) if stored else keep_verbatim(now.gold)
        key = key_of(text)
        if key != key_of(now.gold) and key not in found:
            found[key] = TextVersion(
                key=key,
                merge=text.merge,
                made_at=stored.created_at if stored else None,
                proposed=fresh is not None and key == key_of(fresh.put_on(now.gold)),
                obstacle=obstacle(text),
            )
    newest_first = list(found.values())[::-1]
    return tuple(sorted(newest_first, key=lambda version: version.made_at is not None))


def _is_news(now: Standing, at: datetime) -> bool:
    return now.decision is None or at > now.decision.created_at


def _merging_again(now: Standing, remerge: Remerge) -> MergingAgain | None:
    """Until the next decision on the step, or the next change of its sources."""
    job = remerge.job
    if job is None or (job.finished_at and not _is_news(now, job.finished_at)):
        return None
    outcome = next((text for text in now.merges if text.attempt == remerge.pk), None)
    failed = job.state == JobState.FAILED or bool(outcome and not outcome.by_model)
    if job.state == JobState.RUNNING:
        message = "The model is merging this step…"
    elif job.state == JobState.QUEUED:
        message = f"Trying again shortly. {job.error}" if job.error else "Waiting for a worker…"
    elif job.state == JobState.FAILED:
        message = f"Merging again failed. {job.error}"
    elif outcome is None:
        return None
    elif failed:
        why = outcome.merge["note"].removeprefix("Kept verbatim: ")
        message = f"The text is unchanged, because {why}"
    elif not now.held:
        message = "Merged again."
    elif key_of(outcome.put_on(now.gold)) == key_of(now.gold):
        message = "Merged again, and the model gave the same text."
    else:
        message = "Merged again. The text stays as it is unless you choose the new one."
    return MergingAgain(under_way=not job.finished, failed=failed, message=message)
