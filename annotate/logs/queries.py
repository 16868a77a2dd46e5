import re
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum, Value
from django.db.models.functions import Least

from annotate.logs.models import Import, ImportKind, Log, Step
from annotate.projects.models import Member, Project
from annotate.refusals import NotFound
from attribution.formats import clean_text

STATES = {"new": "Not started", "started": "In progress", "complete": "Complete"}


@dataclass(frozen=True)
class StudyProgress:
    logs: int
    new: int
    started: int
    complete: int
    annotations: int
    """Those that count towards the target, which imported labels may exceed."""
    wanted: int


def _in_state(project: Project, state: str) -> Q:
    target = project.annotators_per_log
    return {
        "new": Q(submitted=0),
        "started": Q(submitted__gt=0, submitted__lt=target),
        "complete": Q(submitted__gte=target),
    }[state]


def progress_of(project: Project) -> StudyProgress:
    counts = project.logs.aggregate(
        logs=Count("pk"),
        annotations=Sum(Least("submitted", Value(project.annotators_per_log)), default=0),
        **{state: Count("pk", filter=_in_state(project, state)) for state in STATES},
    )
    return StudyProgress(**counts, wanted=counts["logs"] * project.annotators_per_log)


def search_logs(project: Project, q: str = "", split: str = "", state: str = "") -> QuerySet[Log]:
    """Searches what the agents said, and never a label or a reference."""
    logs = project.logs.defer("details").order_by("pk")
    if q:
        steps = Step.objects.filter(_holds("content", q) | Q(agent__iexact=q), log=OuterRef("pk"))
        logs = logs.filter(_holds("name", q) | _holds("task", q) | Exists(steps))
    if split:
        logs = logs.filter(split=split)
    return logs.filter(_in_state(project, state)) if state else logs


def _holds(field: str, text: str) -> Q:
    if text.isascii() or text.lower() == text.upper():
        return Q(**{f"{field}__icontains": text})
    # Outside ASCII, SQLite knows no case, and PostgreSQL only in some locales.
    spellings = ({letter, letter.lower(), letter.upper()} for letter in text)
    pattern = "".join(f"({'|'.join(map(re.escape, each))})" for each in spellings)
    return Q(**{f"{field}__regex": pattern})


def splits_of(project: Project) -> list[str]:
    splits = project.logs.exclude(split="").values_list("split", flat=True)
    return list(splits.distinct().order_by("split"))


def log_of(project: Project, key: int | str) -> Log:
    """By row number, as pages address a log, or by id, as the API does."""
    match = Q(pk=key) if isinstance(key, int) else Q(name=clean_text(key))
    if log := project.logs.filter(match).first():
        return log
    raise NotFound("The project has no such log.")


def imports_of(member: Member) -> QuerySet[Import]:
    """A report on a label sheet can quote the sheet, so only its uploader reads it."""
    imports = member.project.imports.filter(Q(kind=ImportKind.LOGS) | Q(uploader=member))
    return imports.select_related("job", "uploader").order_by("-pk")


def import_of(member: Member, import_id: int) -> Import:
    if batch := imports_of(member).filter(pk=import_id).first():
        return batch
    raise NotFound("There is no such import.")
