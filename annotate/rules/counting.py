"""The job that tries a rule on a project's logs."""

from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np
from django.db.models import QuerySet
from pydantic import Field

from annotate.jobs.running import Progress
from annotate.labeling import blindness
from annotate.logs import storage
from annotate.logs.models import Log
from annotate.projects.models import Member, Project
from annotate.rules import queries
from annotate.runs import bases
from attribution import logs as values
from attribution.findings import Quotation
from attribution.intervals import Bootstrap
from attribution.labels import GoldLog
from attribution.methods.blinding import blind
from attribution.methods.rules import custom
from attribution.methods.rules.turns import Story
from attribution.methods.settings import Settings
from attribution.scoring.keys import Key, key_from_references
from attribution.values import Statistic, Value

MOST_LISTED = 1000
_LOGS_AT_ONCE = 20


class RuleHit(Value):
    log: str
    log_number: int = Field(description="As pages address the log.")
    step: int
    agent: str
    quotations: tuple[Quotation, ...]
    marked: bool | None = Field(None, description="In the gold. Null where the log has none.")


class RuleFigures(Value):
    revision: int
    against: str
    logs: int = Field(description="On which it was tried.")
    logs_withheld: int = Field(description="Left out, since the caller could still label them.")
    logs_with_gold: int
    logs_searched_in_part: int = Field(description="They have a step too long for the pattern.")
    hits: int
    logs_hit: int
    judged_hits: int = Field(description="The hits on logs with gold. Precision rests on these.")
    judged_logs: int
    marked_hits: int = Field(description="Those of them on a step that the gold marks.")
    hits_without_gold: int
    precision: Statistic


class Trial(Value):
    figures: RuleFigures
    listed: tuple[RuleHit, ...]
    withheld: frozenset[int]


def withheld_from(member: Member) -> frozenset[int]:
    secret = bases.logs_in(member.project).filter(blindness.secret_from(member))
    return frozenset(secret.values_list("pk", flat=True))


def count(
    project: Project, progress: Progress, rule_id: int, against: str, blind_member: int | None
) -> Trial:
    """Without the logs that this member could still label, so that no total speaks of them."""
    stored, basis = queries.rule_of(project, rule_id), bases.named(project, against)
    withheld = withheld_from(project.members.get(pk=blind_member)) if blind_member else frozenset()
    rule, marks = stored.rule, _marks(basis, lambda share: progress(share / 4))
    listed: list[RuleHit] = []
    judged: list[tuple[int, int]] = []
    totals = Counter[str]()
    for number, log in _each(bases.logs_in(project), withheld, progress):
        notes: list[str] = []
        hits = list(custom.apply(rule, Story(blind(log, Settings())), notes.append))
        marked = marks.get(log.id)
        totals.update(logs=1, hits=len(hits), logs_hit=int(bool(hits)))
        totals.update(with_gold=int(marked is not None), in_part=int(bool(notes)))
        if hits and marked is not None:
            judged.append((sum(hit.step in marked for hit in hits), len(hits)))
        listed += [
            RuleHit(
                log=log.id,
                log_number=number,
                step=hit.step,
                agent=log.steps[hit.step].agent,
                quotations=hit.quotations,
                marked=None if marked is None else hit.step in marked,
            )
            for hit in hits[: MOST_LISTED - len(listed)]
        ]
    judged_hits = sum(hits for _, hits in judged)
    figures = RuleFigures(
        revision=stored.revision,
        against=against,
        logs=totals["logs"],
        logs_withheld=len(withheld),
        logs_with_gold=totals["with_gold"],
        logs_searched_in_part=totals["in_part"],
        hits=totals["hits"],
        logs_hit=totals["logs_hit"],
        judged_hits=judged_hits,
        judged_logs=len(judged),
        marked_hits=sum(right for right, _ in judged),
        hits_without_gold=totals["hits"] - judged_hits,
        precision=_precision(judged),
    )
    return Trial(figures=figures, listed=tuple(listed), withheld=withheld)


def _marks(basis: bases.Basis, progress: Progress) -> dict[str, set[int]]:
    """A log in which nobody marked a step has gold too: every hit there is wrong."""
    marks = {}
    for log in basis.each(basis.logs(), progress):
        if isinstance(log, GoldLog):
            marks[log.id] = {entry.step for entry in log.gold}
        elif isinstance(key := key_from_references(log), Key):
            marks[log.id] = set(key.votes)
    return marks


def _each(
    logs: QuerySet[Log], but: Collection[int], progress: Progress
) -> Iterator[tuple[int, values.Log]]:
    numbers = [pk for pk in logs.order_by("pk").values_list("pk", flat=True) if pk not in but]
    for start in range(0, len(numbers), _LOGS_AT_ONCE):
        progress((1 + 3 * start / len(numbers)) / 4)
        rows = list(
            Log.objects.filter(pk__in=numbers[start : start + _LOGS_AT_ONCE]).order_by("pk")
        )
        yield from zip((row.pk for row in rows), storage.load(rows), strict=True)


def _precision(judged: list[tuple[int, int]]) -> Statistic:
    why = "it has no hit on a log with gold"
    if not judged:
        return Statistic.undefined(why)
    return Bootstrap(np.array(judged, dtype=np.float64)).ratio(0, 1, undefined=why)
