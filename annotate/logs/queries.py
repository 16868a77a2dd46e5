import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.expressions import CombinedExpression
from django.db.models.functions import Greatest, Least

from annotate.logs import census
from annotate.logs.models import Import, ImportKind, Log, Step
from annotate.projects.models import Member, Project
from annotate.refusals import NotFound
from attribution.formats import clean_text

_NAMED = 5
STATES = {
    "new": "Not started",
    "started": "In progress",
    "complete": "Complete",
    "retired": "Retired",
}


@dataclass(frozen=True)
class StudyProgress:
    logs: int
    """Retired logs are counted apart, and in nothing else."""
    new: int
    started: int
    complete: int
    retired: int
    annotations: int
    """Those that count towards the target, which imported labels may exceed."""
    wanted: int
    extra: int
    """Extra opinions that were asked for and are not given yet."""


def target_in(project: Project) -> CombinedExpression:
    """How many annotations a log is offered for. It is complete sooner, without the extra ones."""
    return F("extra_opinions") + project.annotators_per_log


def wanting_labels(project: Project) -> Q:
    return Q(retired=False, submitted__lt=target_in(project))


def _in_state(project: Project, state: str) -> Q:
    enough = project.annotators_per_log
    return {
        "new": Q(retired=False, submitted=0),
        "started": Q(retired=False, submitted__gt=0, submitted__lt=enough),
        "complete": Q(retired=False, submitted__gte=enough),
        "retired": Q(retired=True),
    }[state]


def progress_of(project: Project) -> StudyProgress:
    target, enough, in_use = target_in(project), project.annotators_per_log, Q(retired=False)
    lacking = Greatest(target - Greatest("submitted", enough), 0)
    counts = census.shares(project).aggregate(
        logs_in_all=census.total(where=in_use),
        annotations=census.total(Least("submitted", target) * F("logs"), in_use),
        extra=census.total(lacking * F("logs"), in_use),
        wanted=census.total(target * F("logs"), in_use),
        **{f"{state}_in_all": census.total(where=_in_state(project, state)) for state in STATES},
    )
    return StudyProgress(**{name.removesuffix("_in_all"): n for name, n in counts.items()})


def search_logs(project: Project, q: str = "", split: str = "", state: str = "") -> QuerySet[Log]:
    """Searches what the agents said, and never a label or a reference."""
    logs: QuerySet[Log] = (
        project.logs.defer("details").annotate(target=target_in(project)).order_by("pk")
    )
    if q:
        steps = Step.objects.filter(_holds("content", q) | Q(agent__iexact=q), log=OuterRef("pk"))
        logs = logs.filter(_holds("name", q) | _holds("task", q) | Exists(steps))
    return logs.filter(of_kind(project, split, state))


def of_kind(project: Project, split: str = "", state: str = "") -> Q:
    """A condition on logs, or on their census."""
    return (Q(split=split) if split else Q()) & (_in_state(project, state) if state else Q())


def _holds(field: str, text: str) -> Q:
    if text.isascii() or text.lower() == text.upper():
        return Q(**{f"{field}__icontains": text})
    # Outside ASCII, SQLite knows no case, and PostgreSQL only in some locales.
    spellings = ({letter, letter.lower(), letter.upper()} for letter in text)
    pattern = "".join(f"({'|'.join(map(re.escape, each))})" for each in spellings)
    return Q(**{f"{field}__regex": pattern})


def splits_of(project: Project) -> list[str]:
    return census.values_of(project, "split", ~Q(split=""))


def partial_counts(project: Project) -> list[int]:
    """The numbers of annotations that logs in progress have, highest first."""
    return census.values_of(project, "submitted", _in_state(project, "started"))[::-1]


def log_of(project: Project, key: int | str) -> Log:
    """By row number, as pages address a log, or by id, as the API does."""
    match = Q(pk=key) if isinstance(key, int) else Q(name=clean_text(key))
    if log := project.logs.filter(match).first():
        return log
    raise NotFound("The project has no such log.")


def listed(log_ids: Sequence[int]) -> str:
    """For a sentence: the first few by name, and how many more."""
    first = Log.objects.filter(pk__in=log_ids[:_NAMED]).order_by("pk")
    names, rest = ", ".join(first.values_list("name", flat=True)), len(log_ids) - _NAMED
    return f"log{'s' * (len(log_ids) > 1)} {names}{f' and {rest:,} more' if rest > 0 else ''}"


def imports_of(member: Member) -> QuerySet[Import]:
    """A report on a label sheet can quote the sheet, so only its uploader reads it."""
    imports = member.project.imports.filter(Q(kind=ImportKind.LOGS) | Q(uploader=member))
    return imports.select_related("job", "uploader").order_by("-pk")


def import_of(member: Member, import_id: int) -> Import:
    if batch := imports_of(member).filter(pk=import_id).first():
        return batch
    raise NotFound("There is no such import.")
