"""Who may see what. `reveal` is the one gate to other people's marks, references and gold."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotate.labeling.locks import lock_member
from annotate.labeling.models import Annotation, Exposure, State
from annotate.logs import storage
from annotate.logs.models import Log
from annotate.logs.queries import log_of
from annotate.projects.access import Needs, require
from annotate.projects.models import Member, User
from annotate.refusals import Conflict, NotFound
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


def reveal(member: Member, logs: QuerySet[Log], *, confirmed: bool = False) -> None:
    """Let someone see the labels of these logs, and make sure that they never label them after.

    It is recorded even for someone who cannot label today: they may be screened tomorrow, or the
    project may ask for more opinions.
    """
    require(member, Needs.STAFF)
    with_copies = member.project.logs.filter(content_hash__in=logs.values("content_hash"))
    unseen = with_copies.exclude(exposures__member=member)
    if not unseen.exists():
        return
    with transaction.atomic():
        lock_member(member)
        if not confirmed and (at_stake := _could_still_label(member, unseen).count()):
            raise StillBlind(at_stake)
        Exposure.objects.bulk_create(
            (Exposure(member=member, log_id=pk) for pk in unseen.values_list("pk", flat=True)),
            batch_size=1000,
        )
        member.annotations.filter(locked=False, log__exposures__member=member).update(
            locked=True, claimed_until=None
        )


def revealed(member: Member, logs: QuerySet[Log]) -> QuerySet[Log]:
    """Those of the logs that have been through `reveal`."""
    require(member, Needs.STAFF)
    return logs.filter(exposures__member=member)


def own_annotation(user: User, annotation_id: int) -> Annotation:
    """Nobody reaches another person's annotation, whatever their role."""
    mine = Annotation.objects.filter(member__user=user, member__removed=False)
    if found := mine.select_related("member__project", "log").filter(pk=annotation_id).first():
        return found
    raise NotFound("You have no such annotation.")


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
        hidden |= {"expected_answer": None, "metadata": {}}  # which may repeat it under any name
    return storage.load([log])[0].model_copy(update=hidden)


def _could_still_label(member: Member, logs: QuerySet[Log]) -> QuerySet[Log]:
    own = member.annotations.filter(log=OuterRef("pk"))
    could = Q(Exists(own.exclude(state=State.SKIPPED)))
    if member.screened:
        could |= Q(~Exists(own), submitted__lt=member.project.annotators_per_log)
    return logs.filter(could)
