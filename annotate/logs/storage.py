"""Between log values and their rows."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import orjson

from annotate.logs.models import Import, Log, Step
from attribution import logs as values


def store(source: Import, logs: Sequence[tuple[values.Log, str]]) -> None:
    """Insert logs, each given with its content hash."""
    rows = Log.objects.bulk_create(
        Log(
            project_id=source.project_id,
            source=source,
            name=log.id,
            split=log.split,
            task=log.task,
            details=log.model_dump_json(
                exclude={"id", "split", "task", "steps"}, exclude_defaults=True
            ),
            content_hash=content_hash,
            step_count=len(log.steps),
        )
        for log, content_hash in logs
    )
    Step.objects.bulk_create(
        (
            Step(
                log=row,
                number=number,
                agent=step.agent,
                content=step.content,
                details=step.model_dump_json(exclude={"agent", "content"}, exclude_defaults=True),
            )
            for row, (log, _) in zip(rows, logs, strict=True)
            for number, step in enumerate(log.steps)
        ),
        batch_size=1000,
    )


def load(rows: Sequence[Log]) -> list[values.Log]:
    """Whole logs, references included: only the operator may skip `blindness` on the way here."""
    steps = defaultdict(list)
    stored = Step.objects.filter(log__in=rows).order_by("log", "number")
    for log_id, *fields in stored.values_list("log", "agent", "content", "details"):
        steps[log_id].append(_step(*fields))
    return [
        values.Log(
            id=row.name,
            split=row.split,
            task=row.task,
            steps=tuple(steps[row.pk]),
            **orjson.loads(row.details),
        )
        for row in rows
    ]


def load_steps(log: Log, start: int, stop: int) -> list[values.Step]:
    stored = log.steps.filter(number__gte=start, number__lt=stop).order_by("number")
    return [_step(*fields) for fields in stored.values_list("agent", "content", "details")]


def _step(*fields: Any) -> values.Step:
    agent, content, details = fields
    return values.Step(agent=agent, content=content, **orjson.loads(details))
