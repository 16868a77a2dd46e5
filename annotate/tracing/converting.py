"""From a trace's stored spans to a log, by the conversion and the checks of an imported file."""

import io
from collections import Counter
from dataclasses import replace

from django.conf import settings
from django.db.models import Sum

from annotate.tracing import queries
from annotate.tracing.models import Trace
from annotate.tracing.versions import Converted
from attribution import credentials
from attribution.counting import counted
from attribution.formats import Document, Draft, Problem, Refusal, clean_text
from attribution.formats.json_values import Parser
from attribution.formats.log_format import finish
from attribution.formats.sources import Origin, Source
from attribution.formats.spans.conversion import log_fields
from attribution.formats.spans.span import Span

SPLIT = "live"
_INCOMPLETE = "the root span or another parent never came, so part of the run may be missing"


def convert(trace: Trace) -> Converted:
    """Raises a Refusal with the reason why there is no log."""
    _require_spans(trace)
    limits = settings.LIMITS
    document = Document(Source(Origin.of(f"{SPLIT}/{trace.key}", named=True), io.BytesIO()), limits)
    spans = [Span.model_validate_json(span) for span in queries.kept_spans(trace)]
    fields = Parser(limits).clean(log_fields(spans, document.notes.add))
    if queries.lacks_a_parent(trace):
        document.notes.add(_INCOMPLETE)
        # Annotators must know too, or they would blame an agent for what was lost on the way.
        fields["metadata"] = {**(fields.get("metadata") or {}), "incomplete": _INCOMPLETE}
    read = finish(Draft(fields), document, "otlp", with_gold=False)
    if isinstance(read, Problem):
        raise Refusal(read.cause, read.place)
    if len(read.log.model_dump_json(exclude_defaults=True).encode()) > limits.log_bytes:
        raise Refusal(f"its log is larger than {limits.describe('log_bytes')}")
    masking = queries.options_of(trace.project).mask_credentials
    log, found = credentials.mask(read.log) if masking else (read.log, Counter[str]())
    warnings = [sentence(warning.cause) for warning in document.notes.warnings()]
    return Converted(replace(read, log=log), log.content_hash(), warnings, found)


def sentence(cause: str) -> str:
    # It outlives the raw spans, so it never shows a credential.
    text = credentials.mask_text(clean_text(cause)).rstrip(".")
    return text and f"{text[0].upper()}{text[1:]}."


def _require_spans(trace: Trace) -> None:
    if trace.dropped:
        raise Refusal(
            f"{counted(trace.spans_kept, 'span')} came after the earlier ones had been dropped, so "
            "no whole log can be made"
        )
    size = trace.spans.aggregate(total=Sum("size", default=0))["total"]
    if size > settings.LIMITS.trace_bytes:
        raise Refusal(
            f"its spans hold {size:,} bytes, more than the limit of "
            f"{settings.LIMITS.trace_bytes:,} (RASHOMON_MAX_TRACE_BYTES)"
        )
