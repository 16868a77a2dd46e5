"""Storing a log, under the project's lock. Logs never change, so late spans make another."""

from collections import Counter
from dataclasses import dataclass, replace

from django.db.models import ForeignObjectRel

from annotate.logs import storage
from annotate.logs.models import Import, Log, Step
from annotate.projects.models import Project
from annotate.refusals import Conflict
from annotate.tracing.models import Trace, TraceLog
from attribution.formats import ReadLog, distinct_id
from attribution.formats.duplicates import KnownLogs

# One import of this kind holds all of a project's traced logs. No list of imports shows it.
_KIND = "traces"
_STEERING = ("priority", "extra_opinions", "retired")


@dataclass(frozen=True)
class Converted:
    read: ReadLog
    content_hash: str
    warnings: list[str]
    masked: Counter[str]


def store(trace: Trace, made: Converted) -> None:
    latest = trace.versions.select_related("log").last()
    if latest and latest.log.content_hash == made.content_hash:
        log = latest.log
    elif latest and is_traced(latest.log) and not is_in_use(latest.log):
        steering = Log.objects.values(*_STEERING).get(pk=latest.log_id)
        latest.log.delete()
        log = _admit(trace.project, made)
        if is_traced(log):
            Log.objects.filter(pk=log.pk).update(**steering)
    else:
        log = _admit(trace.project, made)
    facts = {"span_count": trace.span_count, "warnings": made.warnings, "masked": made.masked}
    trace.versions.update_or_create(log=log, defaults=facts)


def is_traced(log: Log) -> bool:
    """The same trace may have come in a file first, and that log is its import's."""
    return Import.objects.filter(pk=log.source_id, kind=_KIND).exists()


def is_in_use(log: Log) -> bool:
    """Whether any row refers to it, in whichever app. It is locked, so the answer holds."""
    Log.objects.select_for_update().only("pk").get(pk=log.pk)
    return any(
        relation.field.model._base_manager.filter(**{relation.field.name: log}).exists()
        for relation in Log._meta.get_fields(include_hidden=True)
        if isinstance(relation, ForeignObjectRel) and relation.field.model not in (Step, TraceLog)
    )


def _admit(project: Project, made: Converted) -> Log:
    # Nobody is there to choose another id, so a taken one is treated like one that we derived.
    read = replace(made.read, id_is_derived=True)
    taken = project.logs.filter(name__in=[read.log.id, distinct_id(read.log)])
    admission = KnownLogs(taken.values_list("name", "content_hash")).admit(read, made.content_hash)
    if admission.new:
        source, _ = project.imports.get_or_create(kind=_KIND, defaults={"files": []})
        storage.store(source, [(admission.log, made.content_hash)])
    elif not admission.duplicate:
        raise Conflict(f"a different log already has the id {admission.log.id}")
    return project.logs.defer("task", "details").get(name=admission.log.id)
