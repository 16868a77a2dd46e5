"""Just enough of many logs to tell which are runs of one task."""

from collections.abc import Iterator

import orjson
from django.db.models import QuerySet

from annotate.logs import storage
from annotate.logs.models import Log
from attribution import logs as values

_NO_STEPS = (values.Step(agent="nobody", content=""),)


def headings(logs: QuerySet[Log]) -> Iterator[values.Log]:
    """With no label. Steps are read only where nothing else names the task."""
    for row in list(logs):
        task_id = orjson.loads(row.details).get("task_id", "")
        steps = _NO_STEPS if task_id or row.task.strip() else storage.load([row])[0].steps
        yield values.Log(id=row.name, task=row.task, task_id=task_id, steps=steps)
