from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet

from annotate.labeling.models import Annotation, Exposure
from annotate.logs.models import Log
from annotate.projects.access import Needs, require
from annotate.projects.models import Member, Project
from annotate.refusals import Forbidden, NotFound
from annotate.screening.models import Key, Plan, Trial
from annotate.screening.standing import trials_with_logs


def plan_of(project: Project) -> Plan:
    return Plan.objects.filter(project=project).first() or Plan(project=project)


def people_of(project: Project) -> QuerySet[Member]:
    return project.members.filter(user__isnull=False, removed=False).order_by("pk")


def candidate_for(reviewer: Member, member_id: int) -> Member:
    candidate = people_of(reviewer.project).filter(pk=member_id).first()
    if candidate is None:
        raise NotFound("The project has no such candidate.")
    require_may_review(reviewer, candidate)
    return candidate


def trial_for(reviewer: Member, trial_id: int) -> Trial:
    trials = trials_with_logs().filter(member__in=people_of(reviewer.project))
    trial = trials.filter(pk=trial_id).first()
    if trial is None:
        raise NotFound("The project has no such trial.")
    require_may_review(reviewer, trial.member)
    return trial


def require_may_review(reviewer: Member, candidate: Member) -> None:
    require(reviewer, Needs.REVIEWER)
    if reviewer.pk == candidate.pk:
        raise Forbidden("Nobody reviews their own screening.", code="own_screening")


def logs_of(trial: Trial) -> QuerySet[Log]:
    return Log.objects.filter(pk__in=[each.annotation.log_id for each in trial.logs.all()])


def keys_of(project: Project) -> QuerySet[Key]:
    return Key.objects.filter(log__project=project).order_by("pk")


def fresh_logs(project: Project, members: Sequence[Member]) -> dict[int, list[int]]:
    """For each member, the screening logs that they have met in no copy, one copy of each.

    The oldest keys come first, so that candidates get the same logs and can be compared.
    """
    keys = keys_of(project)
    log_ids: dict[str, int] = {}
    for content, log_id in keys.values_list("log__content_hash", "log"):
        log_ids.setdefault(content, log_id)
    met = defaultdict(set)
    for rows in (Annotation.objects.all(), Exposure.objects.all()):
        theirs = rows.filter(member__in=members, log__content_hash__in=log_ids)
        for member_id, content in theirs.values_list("member", "log__content_hash"):
            met[member_id].add(content)
    return {
        member.pk: [pk for content, pk in log_ids.items() if content not in met[member.pk]]
        for member in members
    }
