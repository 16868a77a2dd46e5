"""Storing a batch of spans, whole or not at all. A span that is stored already changes nothing."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from annotate.projects import members
from annotate.projects.access import require_unarchived
from annotate.projects.models import Project
from annotate.refusals import NotFound, TooLarge
from annotate.tracing import gathering
from annotate.tracing.models import ID_LENGTH, RawSpan, SendingToken, TraceState
from attribution.credentials import mask_text
from attribution.formats.spans.span import Span
from attribution.logs import NAME_LENGTH

MOST_SPANS = 20_000

_ID = re.compile(f"[0-9a-f]{{1,{ID_LENGTH}}}")
_IDS_A_QUERY = 500
_NO_ID = "the trace id, span id or parent span id is missing or not hexadecimal"
_ID_TAKEN = "a different span of the trace has the same id, and the first is kept"


@dataclass
class _Part:
    """What one batch holds of one trace."""

    rows: list[RawSpan] = field(default_factory=list)
    title: str = ""


def receive(token: SendingToken, spans: Iterable[Span]) -> Counter[str]:
    """Returns how many spans were rejected for each cause. The others are committed."""
    rejected: Counter[str] = Counter()
    parts = _parts(spans, rejected)
    with transaction.atomic():
        members.lock(token.project)
        project = Project.objects.filter(pk=token.project_id, deleted=False).first()
        if project is None:
            raise NotFound("The project has been deleted.")
        require_unarchived(project)
        for key, part in parts.items():
            _add(project, key, part, rejected)
        project.sending_tokens.filter(pk=token.pk).update(last_used_at=timezone.now())
    return rejected


def _parts(spans: Iterable[Span], rejected: Counter[str]) -> dict[str, _Part]:
    parts: dict[str, _Part] = defaultdict(_Part)
    stored_bytes = 0
    for count, span in enumerate(spans, 1):
        content = span.model_dump_json()
        data = content.encode()
        stored_bytes += len(data)
        # Each span gets a copy of what the batch says once, so the body's size is no bound.
        if count > MOST_SPANS or stored_bytes > 4 * settings.MAX_BATCH_BYTES:
            raise TooLarge(
                f"The batch has over {MOST_SPANS:,} spans, or they are too large to store at once. "
                "Lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE."
            )
        if not all(map(_ID.fullmatch, (span.trace_id, span.id, span.parent_id or span.id))):
            rejected[_NO_ID] += 1
            continue
        part, digest = parts[span.trace_id], hashlib.blake2b(data, digest_size=16).hexdigest()
        part.rows.append(
            RawSpan(
                key=span.id, parent=span.parent_id, digest=digest, size=len(data), content=content
            )
        )
        if not span.parent_id:
            part.title = part.title or mask_text(span.name[: 2 * NAME_LENGTH])[:NAME_LENGTH]
    return parts


def _add(project: Project, key: str, part: _Part, rejected: Counter[str]) -> None:
    trace, created = project.traces.get_or_create(key=key)
    digests: dict[str, str] = {}
    for start in range(0, 0 if created else len(part.rows), _IDS_A_QUERY):
        keys = [row.key for row in part.rows[start : start + _IDS_A_QUERY]]
        digests.update(trace.spans.filter(key__in=keys).values_list("key", "digest"))
    new = []
    for row in part.rows:
        if row.key not in digests:
            digests[row.key], row.trace = row.digest, trace
            new.append(row)
        elif digests[row.key] != row.digest:
            rejected[_ID_TAKEN] += 1
    if not new:
        return
    RawSpan.objects.bulk_create(new, batch_size=100)
    needs_a_job = created or trace.state != TraceState.GATHERING
    trace.state, trace.reason, trace.title = TraceState.GATHERING, "", trace.title or part.title
    trace.span_count += len(new)
    trace.last_span_at = timezone.now()
    trace.save()
    if needs_a_job:
        gathering.schedule(trace)
