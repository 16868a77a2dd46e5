"""Asking the operator's model to merge a log's texts. No call is made inside a transaction."""

from collections.abc import Iterator
from functools import cache

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from annotate.gold.assembly import gold_of, sources_of
from annotate.logs.models import Log
from attribution.labels import GoldStep
from attribution.llm import Model, ModelError, connect
from attribution.merging import (
    CONTEXT_STEPS,
    Merged,
    fingerprint,
    keep_verbatim,
    merge,
    needs_model,
)


def merge_model() -> Model | None:
    if not settings.MERGE_MODEL:
        return None
    return _connect(settings.MERGE_MODEL, settings.MERGE_BASE_URL, settings.MERGE_CONTEXT_TOKENS)


def merge_log(row: Log, model: Model) -> Iterator[Merged]:
    """Merge each step whose texts this model has not had. May raise ModelError."""
    [log] = gold_of([row])
    for step in filter(needs_model, log.gold):
        asked = fingerprint(step, model.name)
        if row.merges.filter(fingerprint=asked).exists():
            continue
        context = log.steps[max(0, step.step - CONTEXT_STEPS) : step.step + 1]
        try:
            merged = merge(step, context, model)
        except ModelError as error:
            _store(row, "", keep_verbatim(step, f"Kept verbatim for now. {error}"))
            raise
        _store(
            row,
            asked if merged.calls else "",  # too long to send, until the context is raised
            merged.step,
            calls=merged.calls,
            input_tokens=merged.input_tokens,
            output_tokens=merged.output_tokens,
        )
        yield merged


def _store(row: Log, asked: str, step: GoldStep, **usage: int) -> None:
    texts = {"reason": step.reason, "ideal_action": step.ideal_action}
    row.merges.update_or_create(
        sources=sources_of(step),
        fingerprint=asked,
        defaults={**texts, "merge": step.merge.model_dump(mode="json"), **usage},
    )


@cache
def _connect(spec: str, base_url: str, context_tokens: int) -> Model:
    try:
        return connect(spec, base_url=base_url or None, context_tokens=context_tokens or None)
    except ValueError as error:
        raise ImproperlyConfigured(f"The RASHOMON_MERGE_ settings are wrong. {error}") from None
