"""Asking the operator's model to merge texts. No call is made inside a transaction."""

from collections.abc import Iterator, Sequence
from functools import cache

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.db.models import QuerySet

from annotate.gold.assembly import FOR_NOW, Standing, sources_of, standings_of
from annotate.gold.models import IMPORTED, Text
from annotate.labeling.locks import lock_logs
from annotate.logs import storage
from annotate.logs.models import Log
from annotate.projects.models import ProjectState
from annotate.refusals import Conflict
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

NO_MODEL_SET = (
    "No merge model is set. The operator can set RASHOMON_MERGE_MODEL, such as openai:NAME, "
    "and start Rashomon again."
)


def merge_model() -> Model | None:
    if not settings.MERGE_MODEL:
        return None
    return _connect(settings.MERGE_MODEL, settings.MERGE_BASE_URL, settings.MERGE_CONTEXT_TOKENS)


def required_model() -> Model:
    if model := merge_model():
        return model
    raise Conflict(NO_MODEL_SET, code="no_model")


def mergeable() -> QuerySet[Log]:
    logs = Log.objects.filter(submitted__gt=1, retired=False, project__deleted=False)
    return logs.exclude(project__state=ProjectState.ARCHIVED).only("step_count")


def waiting(rows: Sequence[Log], model: Model, *, asked: bool) -> Iterator[tuple[Log, GoldStep]]:
    """The steps whose texts this model has not had, and that no reviewer holds.

    Texts that came verbatim in a gold file stay so, until someone has `asked` for a merge.
    """
    standings = standings_of(rows)
    for row in rows:
        for standing in standings[row.pk].values():
            if needs_model(standing.gold) and not _settled(standing, model, asked):
                yield row, standing.gold


def merge_if_waiting(log_id: int, number: int, model: Model, *, asked: bool) -> Merged | None:
    """It looks again, since a step can change while others are merged. May raise ModelError."""
    for row, step in waiting(list(mergeable().filter(pk=log_id)), model, asked=asked):
        if step.step == number:
            try:
                return merge_step(row, step, model)
            except ModelError as error:
                _store(row, "", keep_verbatim(step, f"{FOR_NOW} {error}"))
                raise
    return None


def merge_step(row: Log, step: GoldStep, model: Model, attempt: int = 0) -> Merged:
    context = storage.load_steps(row, max(0, step.step - CONTEXT_STEPS), step.step + 1)
    merged = merge(step, context, model)
    _store(
        row,
        # Texts that were too long to send are tried again, in case the context has been raised.
        fingerprint(step, model.name) if merged.calls else "",
        merged.step,
        attempt,
        calls=merged.calls,
        input_tokens=merged.input_tokens,
        output_tokens=merged.output_tokens,
    )
    return merged


def _settled(standing: Standing, model: Model, asked: bool) -> bool:
    this = fingerprint(standing.gold, model.name)
    return standing.held or any(
        text.fingerprint == this or (text.fingerprint == IMPORTED and (text.by_model or not asked))
        for text in standing.merges
    )


def _store(row: Log, asked: str, step: GoldStep, attempt: int = 0, **usage: int) -> None:
    with transaction.atomic():
        if lock_logs(Log.objects.filter(pk=row.pk)):  # it may have been erased during the call
            row.merges.update_or_create(
                sources=sources_of(step),
                fingerprint=asked,
                attempt=attempt,
                defaults=Text.fields_of(step) | usage,
            )


@cache
def _connect(spec: str, base_url: str, context_tokens: int) -> Model:
    try:
        return connect(spec, base_url=base_url or None, context_tokens=context_tokens or None)
    except ValueError as error:
        raise ImproperlyConfigured(f"The RASHOMON_MERGE_ settings are wrong. {error}") from None
