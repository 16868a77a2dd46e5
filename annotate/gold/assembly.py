"""A log's gold, made whenever it is read: votes from the submitted marks, texts from review."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import orjson
from django.conf import settings
from django.db.models import Max

from annotate.gold.models import IMPORTED, Decision, MergedText
from annotate.labeling.queries import readings_of, votes_on
from annotate.logs import storage
from annotate.logs.models import Log
from attribution.consensus import rank_steps
from attribution.labels import Annotation, GoldLog, GoldStep
from attribution.merging import NO_MODEL, keep_verbatim

NOT_MERGED_YET = "Kept verbatim: not merged yet."
FOR_NOW = "Kept verbatim for now."


@dataclass(frozen=True)
class Standing:
    """A gold step, with what its texts were picked from."""

    gold: GoldStep
    merges: Sequence[MergedText]
    """Of its perspectives as they are now, oldest first."""
    decision: Decision | None

    @property
    def held(self) -> bool:
        return self.decision is not None and self.decision.holds


def gold_of(rows: Sequence[Log]) -> list[GoldLog]:
    """For jobs and the operator. People get it from `queries`, through `blindness`."""
    votes = votes_on([row.pk for row in rows])
    readings = readings_of([row.pk for row in rows])
    logs = dict(zip((row.pk for row in rows), storage.load(rows), strict=True))
    agents = {pk: [step.agent for step in log.steps] for pk, log in logs.items()}
    steps = _standings(agents, votes)
    return [
        GoldLog(
            **vars(logs[row.pk]),
            annotators=tuple(annotation.annotator for annotation in votes[row.pk]),
            readings=tuple(readings[row.pk]),
            gold=tuple(standing.gold for standing in steps[row.pk].values()),
        )
        for row in rows
    ]


def standings_of(rows: Sequence[Log]) -> dict[int, dict[int, Standing]]:
    """By log and step, in ranked order. No log's content is read, so the agents are blank."""
    agents = {row.pk: [""] * row.step_count for row in rows}
    return _standings(agents, votes_on(list(agents)))


def sources_of(step: GoldStep) -> str:
    texts = sorted((view.annotator, view.reason, view.ideal_action) for view in step.perspectives)
    return hashlib.sha256(orjson.dumps([step.step, texts])).hexdigest()


def unreviewed(step: GoldStep, merges: Iterable[MergedText]) -> GoldStep:
    """The step as it is while no reviewer holds its texts."""
    best = None
    for text in merges:
        # A try that failed does not displace one that passed.
        if best is None or text.by_model or not best.by_model or text.fingerprint == IMPORTED:
            best = text
    if step.review != "unreviewed":
        step = step.model_copy(update={"review": "unreviewed"})
    if best is None:
        return keep_verbatim(step, NOT_MERGED_YET if settings.MERGE_MODEL else NO_MODEL)
    return best.put_on(step)


def _standings(
    agents: Mapping[int, Sequence[str]], votes: Mapping[int, Sequence[Annotation]]
) -> dict[int, dict[int, Standing]]:
    merges: dict[tuple[int, str], list[MergedText]] = {}
    for text in MergedText.objects.filter(log__in=list(agents)).order_by("pk"):
        merges.setdefault((text.log_id, text.sources), []).append(text)
    by_step = Decision.objects.filter(log__in=list(agents)).values("log", "step")
    in_force = Decision.objects.filter(pk__in=by_step.annotate(last=Max("pk")).values("last"))
    decisions = {(decision.log_id, decision.step): decision for decision in in_force}
    return {
        pk: {
            step.step: _standing(
                step,
                merges.get((pk, sources_of(step)), []) if merges else [],
                decisions.get((pk, step.step)),
            )
            for step in rank_steps(speakers, votes[pk])
        }
        for pk, speakers in agents.items()
    }


def _standing(step: GoldStep, merges: Sequence[MergedText], decision: Decision | None) -> Standing:
    if decision is None or not decision.holds:
        return Standing(unreviewed(step, merges), merges, decision)
    if decision.sources != sources_of(step):
        review = "stale"
    else:
        review = "approved" if decision.approved else "unreviewed"
    return Standing(decision.put_on(step).model_copy(update={"review": review}), merges, decision)
