"""Who may see what. `reveal` is the one gate to other people's marks, references and gold."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotate.labeling.locks import lock_member
from annotate.labeling.models import SUBMITTED, Annotation, Exposure, State
from annotate.logs import storage
from annotate.logs.models import Log
from annotate.logs.queries import listed, log_of, wanting_labels
from annotate.projects import audit
from annotate.projects.access import Needs, require
from annotate.projects.models import Member, Topic, User
from annotate.refusals import Conflict, Forbidden, NotFound
from attribution import logs as values


class StillBlind(Conflict):
    """The caller could still label some of these logs, and has not agreed to give that up."""

    code = "confirmation_needed"

    def __init__(self, logs: int) -> None:
        which = "this log" if logs == 1 else f"{logs:,} of these logs"
        super().__init__(
            f"You could still label {which}, or revise your labels. Seeing the results ends that "
            "for good, so it needs your confirmation.",
            logs=logs,
        )


class NotTheirs(NotFound):
    def __init__(self) -> None:
        super().__init__("You have no such annotation.")


def reveal(
    member: Member, logs: QuerySet[Log], *, confirmed: bool = False, what: str = "results"
) -> None:
    """Let someone see the labels of these logs, and make sure that they never label them after.

    It is recorded even for someone who cannot label today: they may be screened tomorrow, or the
    project may ask for more opinions. `what` names what they see, for the audit trail.
    """
    require(member, Needs.STAFF)
    require_not_on_trial(member, logs)
    unseen = _unexposed(member, logs)
    if not unseen.exists():
        return
    with transaction.atomic():
        lock_member(member)
        if not confirmed and (losing := at_stake(member, unseen).count()):
            raise StillBlind(losing)
        if log_ids := list(unseen.order_by("pk").values_list("pk", flat=True)):
            which = listed(log_ids)
            audit.record(Topic.REVEALS, member.user, member.project, f"Saw the {what} of {which}.")
        expose(member, logs)


def expose(member: Member, logs: QuerySet[Log]) -> None:
    """Take someone out of the pool of these logs for good. It shows them nothing."""
    with transaction.atomic():
        lock_member(member)
        unseen = _unexposed(member, logs).values_list("pk", flat=True)
        Exposure.objects.bulk_create(
            (Exposure(member=member, log_id=pk) for pk in unseen), batch_size=1000
        )
        member.annotations.filter(locked=False, log__exposures__member=member).update(
            locked=True, claimed_until=None
        )


def revealed(member: Member, logs: QuerySet[Log]) -> QuerySet[Log]:
    """Those of the logs that have been through `reveal`."""
    require(member, Needs.STAFF)
    return logs.filter(exposures__member=member)


def at_stake(member: Member, logs: QuerySet[Log]) -> QuerySet[Log]:
    """Those that they could still label or revise. Even a count of their marks is withheld."""
    own = member.annotations.filter(log=OuterRef("pk"))
    could = Q(Exists(own.exclude(state=State.SKIPPED).exclude(trial=True)))
    if member.screened:
        could |= Q(~Exists(own), wanting_labels(member.project))
    return logs.filter(could).exclude(exposures__member=member)


def secret_from(member: Member) -> Q:
    """The logs that `reveal` would not show them unasked, copies included."""
    could_label = at_stake(member, member.project.logs.all()).values("content_hash")
    on_trial = _on_trial(member).values("log__content_hash")
    return Q(content_hash__in=could_label) | Q(content_hash__in=on_trial)


def own_annotation(user: User, annotation_id: int) -> Annotation:
    """Nobody reaches another person's working copy, whatever their role."""
    mine = Annotation.objects.filter(member__user=user, member__removed=False)
    if found := mine.select_related("member__project", "log").filter(pk=annotation_id).first():
        return found
    raise NotTheirs


def annotation_to_review(
    reviewer: Member, annotation_id: int, *, confirmed: bool = False
) -> Annotation:
    """Show only its submitted versions: the working marks stay its author's alone."""
    require(reviewer, Needs.REVIEWER)
    submitted = Annotation.objects.filter(SUBMITTED, member__project=reviewer.project)
    found = submitted.select_related("member__project", "log").filter(pk=annotation_id).first()
    if found is None:
        raise NotFound("The project has no such submitted annotation.")
    reveal(reviewer, reviewer.project.logs.filter(pk=found.log_id), confirmed=confirmed)
    return found


def readable_log(member: Member, key: int | str) -> Log:
    """Annotators read only the logs that they were given."""
    log = log_of(member.project, key)
    if not member.is_staff and not member.annotations.filter(log=log).exists():
        raise NotFound("The project has no such log.")
    return log


def blind_copy(member: Member, log: Log) -> values.Log:
    """The log with nothing in it that says where it failed."""
    hidden: dict[str, object] = {"references": ()}
    if not member.project.show_expected_answer:
        # Metadata may repeat it under any name, and a success says that it is the final answer.
        hidden |= {"expected_answer": None, "metadata": {}, "succeeded": None}
    return storage.load([log])[0].model_copy(update=hidden)


def _unexposed(member: Member, logs: QuerySet[Log]) -> QuerySet[Log]:
    with_copies = member.project.logs.filter(content_hash__in=logs.values("content_hash"))
    return with_copies.exclude(exposures__member=member)


def require_not_on_trial(member: Member, logs: QuerySet[Log]) -> None:
    """A key may be a copy of a log's reference or gold, and staff can be candidates too."""
    if _on_trial(member).filter(log__content_hash__in=logs.values("content_hash")).exists():
        raise Forbidden(
            "This could give away the key of a log in your own trial. Wait for your result.",
            code="own_screening",
        )


def _on_trial(member: Member) -> QuerySet[Annotation]:
    undecided = member.annotations.filter(trial=True, locked=False)
    return undecided.none() if member.screened else undecided
