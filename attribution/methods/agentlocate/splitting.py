"""Which logs may be trained on. It is decided by task, before any model sees a log."""

from collections.abc import Sequence
from dataclasses import dataclass

from attribution.about import Partitioning
from attribution.labels import GoldLog
from attribution.logs import Log
from attribution.partitions import partition_tasks
from attribution.tasks import task_groups, task_keys


@dataclass(frozen=True)
class Split:
    train: list[Log]
    test: list[Log]
    left_out: dict[str, str]
    """Why, by the id of each log that is in neither."""


def split(logs: Sequence[Log], held_out_percent: int, seed: int) -> Split:
    """A release's partitions stand. Without any, a seeded share of the tasks is held out."""
    tasks = task_groups(logs)
    parts = [log.partition if isinstance(log, GoldLog) else None for log in logs]
    if held_out_percent and not any(parts):
        if len(set(tasks)) < 2:
            raise ValueError(
                "These logs are all of one task, so none can be held out. "
                "Give more, or set the option held_out_percent to 0."
            )
        shares = Partitioning(seed=seed, train=100 - held_out_percent, dev=0, test=held_out_percent)
        drawn = partition_tasks(tasks, shares)
        parts = [drawn[task] for task in tasks]
    barred = {task for task, part in zip(tasks, parts, strict=True) if part in ("dev", "test")}
    result = Split([], [], {})
    for log, task, part in zip(logs, tasks, parts, strict=True):
        if part == "test":
            result.test.append(log)
        elif part == "dev":
            result.left_out[log.id] = "in the dev partition"
        elif task in barred:
            result.left_out[log.id] = "a dev or test log has the same task"
        else:
            result.train.append(log)
    return result


def keys_of_tasks(logs: Sequence[Log], trained: set[str]) -> tuple[str, ...]:
    """Every key of the tasks of the logs with these ids, also those that only a sibling has."""
    tasks = list(zip(logs, task_groups(logs), strict=True))
    seen = {task for log, task in tasks if log.id in trained}
    return tuple(sorted({key for log, task in tasks if task in seen for key in task_keys(log)}))
