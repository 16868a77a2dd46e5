from collections.abc import Iterator

from django.db.models import Count, Prefetch, QuerySet

from annotate.projects.models import Project
from annotate.refusals import NotFound
from annotate.tracing.models import Trace, TraceLog, TraceOptions, TraceState
from attribution.formats import clean_text

_SPANS_AT_ONCE = 50


def options_of(project: Project) -> TraceOptions:
    return TraceOptions.objects.filter(project=project).first() or TraceOptions(project=project)


def traces_of(project: Project, state: str = "") -> QuerySet[Trace]:
    versions = TraceLog.objects.select_related("log").defer("log__task", "log__details")
    traces = project.traces.prefetch_related(Prefetch("versions", versions))
    return (traces.filter(state=state) if state else traces).order_by("-last_span_at", "-pk")


def trace_of(project: Project, key: str) -> Trace:
    if trace := traces_of(project).filter(key=clean_text(key)).first():
        return trace
    raise NotFound("The project has no such trace.")


def counts_of(project: Project) -> dict[TraceState, int]:
    counts = dict(project.traces.values_list("state").annotate(Count("pk")))
    return {state: counts.get(state, 0) for state in TraceState}


def lacks_a_parent(trace: Trace) -> bool:
    """A span is sent when it ends, so a missing parent, such as the root, may still be at work."""
    children = trace.spans.exclude(parent="")
    return children.exclude(parent__in=trace.spans.values("key")).exists()


def kept_spans(trace: Trace) -> Iterator[str]:
    """As JSON, in an order that does not depend on how they arrived."""
    kept = sorted(trace.spans.filter(size__gt=0).values_list("key", "pk"))
    for start in range(0, len(kept), _SPANS_AT_ONCE):
        chunk = trace.spans.filter(pk__in=[pk for _, pk in kept[start : start + _SPANS_AT_ONCE]])
        yield from (content for _, content in sorted(chunk.values_list("key", "content")))
