"""A log's gold, made from the submitted marks whenever it is read, so that it is never stale."""

import hashlib
from collections.abc import Mapping, Sequence

import orjson
from django.conf import settings

from annotate.gold.models import MergedText
from annotate.labeling.queries import readings_of, votes_on
from annotate.logs import storage
from annotate.logs.models import Log
from attribution.consensus import rank_steps
from attribution.labels import GoldLog, GoldStep, Merge
from attribution.merging import NO_MODEL, keep_verbatim

NOT_MERGED_YET = "Kept verbatim: not merged yet."


def gold_of(rows: Sequence[Log]) -> list[GoldLog]:
    """For jobs and the operator. People get it from `queries`, through `blindness`."""
    votes = votes_on([row.pk for row in rows])
    readings = readings_of([row.pk for row in rows])
    stored = MergedText.objects.filter(log__in=rows)
    # Of several tries on the same texts, the last that a model merged stands.
    best_last = sorted(stored, key=lambda text: (text.merge["method"] == "model", text.pk))
    merges = {(text.log_id, text.sources): text for text in best_last}
    gold = []
    for row, log in zip(rows, storage.load(rows), strict=True):
        ranked = rank_steps([step.agent for step in log.steps], votes[row.pk])
        gold.append(
            GoldLog(
                **dict(log),
                annotators=tuple(annotation.annotator for annotation in votes[row.pk]),
                readings=tuple(readings[row.pk]),
                gold=tuple(_with_text(step, row.pk, merges) for step in ranked),
            )
        )
    return gold


def sources_of(step: GoldStep) -> str:
    texts = sorted((view.annotator, view.reason, view.ideal_action) for view in step.perspectives)
    return hashlib.sha256(orjson.dumps([step.step, texts])).hexdigest()


def _with_text(
    step: GoldStep, log_id: int, merges: Mapping[tuple[int, str], MergedText]
) -> GoldStep:
    text = merges.get((log_id, sources_of(step)))
    if text is None:
        return keep_verbatim(step, NOT_MERGED_YET if settings.MERGE_MODEL else NO_MODEL)
    merge = Merge.model_validate(text.merge)
    return step.model_copy(
        update={"reason": text.reason, "ideal_action": text.ideal_action, "merge": merge}
    )
