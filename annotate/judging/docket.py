"""A run's cases as they are now, each with the verdict that it has, if any."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import orjson
from django.db.models import QuerySet

from annotate.jobs.running import Progress
from annotate.judging import models
from annotate.logs.models import Log
from annotate.runs import samples
from annotate.runs.bases import Basis
from annotate.runs.models import Run
from attribution.scoring.judge import PROMPT_VERSION, Case, Verdict, cases_of

Standing = Literal["scored", "missing", "out_of_date", "waiting", "not_applicable"]

Place = tuple[int, int, str]
"""A log, a step, and the hash of what was judged."""

_LOGS_AT_ONCE = 25


@dataclass(frozen=True)
class Entry:
    log_id: int
    case: Case
    inputs: str
    verdict: Verdict | None
    judged_before: bool
    elsewhere: Verdict | None
    """From another run that gave the same texts, as an ensemble's members may."""

    @property
    def place(self) -> Place:
        return self.log_id, self.case.step, self.inputs

    @property
    def due(self) -> bool:
        return self.standing in ("waiting", "out_of_date")

    @property
    def standing(self) -> Standing:
        if not self.case.aspects:
            return "not_applicable"
        if self.verdict is None:
            return "out_of_date" if self.judged_before else "waiting"
        return "missing" if self.verdict.failure else "scored"


def logs_of(run: Run, basis: Basis, split: str = "") -> QuerySet[Log]:
    return basis.logs(split or run.split).filter(pk__in=run.samples.values("log"))


def entries(
    run: Run, judge: str, basis: Basis, logs: QuerySet[Log], progress: Progress
) -> Iterator[Entry]:
    """Those of one log come together. People get them only through `blindness`."""
    whole = basis.each(logs, progress)
    while chunk := list(islice(whole, _LOGS_AT_ONCE)):
        rows = run.project.logs.filter(name__in=[log.id for log in chunk])
        log_ids, tries = dict(rows.values_list("name", "pk")), dict(samples.by_log(run, rows))
        stored = models.Verdict.objects.filter(log__in=log_ids.values(), judge=judge)
        own = list(stored.filter(run=run))
        known, others = _by_inputs(own), _by_inputs(stored.filter(failed=False).exclude(run=run))
        judged = {(row.log_id, row.step) for row in own if not row.failed}
        for log in chunk:
            for case in cases_of(log, tries.get(log.id, [])):
                log_id, inputs = log_ids[log.id], _inputs(case, judge)
                before = (log_id, case.step) in judged
                yield Entry(log_id, case, inputs, known.get(inputs), before, others.get(inputs))


def keep(run: Run, judge: str, place: Place, verdict: Verdict) -> None:
    log_id, step, inputs = place
    row = models.Verdict(
        run=run,
        log_id=log_id,
        step=step,
        judge=judge,
        inputs=inputs,
        failed=verdict.failure is not None,
        content=verdict.model_dump_json(),
    )
    models.Verdict.objects.bulk_create([row], ignore_conflicts=True)


def _by_inputs(rows: Iterable[models.Verdict]) -> dict[str, Verdict]:
    return {row.inputs: Verdict.model_validate_json(row.content) for row in rows}


def _inputs(case: Case, judge: str) -> str:
    # A log never changes, so its id stands for its text. A text that is not shown cannot matter.
    shown = [
        side.model_dump(include=set[str](case.aspects)) for side in (case.people, case.predicted)
    ]
    inputs = [PROMPT_VERSION, judge, case.log, case.step, shown]
    return hashlib.sha256(orjson.dumps(inputs, option=orjson.OPT_SORT_KEYS)).hexdigest()
