"""Between log values and their rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import orjson
from django.db import connection

from annotate.logs.models import Import, Log, Step
from attribution import logs as values

_COLUMNS = {"agent", "content"}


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
    _insert_steps(
        (row.pk, number, step.agent, step.content, _details(step))
        for row, (log, _) in zip(rows, logs, strict=True)
        for number, step in enumerate(log.steps)
    )


def _details(step: values.Step) -> str:
    if step.model_fields_set <= _COLUMNS:
        return "{}"
    return step.model_dump_json(exclude=_COLUMNS, exclude_defaults=True)


def _insert_steps(rows: Iterable[tuple[int, int, str, str, str]]) -> None:
    """Without the ORM, whose work on a step takes longer than the database's."""
    table = f"{Step._meta.db_table} (log_id, number, agent, content, details)"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {table} VALUES (%s, %s, %s, %s, %s)", list(rows))
            return
        with connection.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def load(rows: Sequence[Log]) -> list[values.Log]:
    """Whole logs, references included: only the operator may skip `blindness` on the way here."""
    steps: defaultdict[int, list[Any]] = defaultdict(list)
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
    return [values.Step(**_step(*row)) for row in stored.values_list("agent", "content", "details")]


def _step(agent: str, content: str, details: str) -> dict[str, Any]:
    """Its fields, since a log validates all its steps at once faster than each does itself."""
    return {"agent": agent, "content": content, **orjson.loads(details)}
