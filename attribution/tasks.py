"""Which logs are runs of one task, so that training and testing can be kept apart."""

import hashlib
from collections.abc import Sequence

from attribution.logs import Log


def task_keys(log: Log) -> frozenset[str]:
    """Logs that share a key share a task. A key spells out neither the id nor the text."""
    names = {"id": log.task_id, "text": " ".join(log.task.casefold().split())}
    if not any(names.values()):
        names = {"steps": "".join(step.model_dump_json(include={"content"}) for step in log.steps)}
    return frozenset(
        hashlib.sha256(f"{kind}:{name}".encode()).hexdigest()[:24]
        for kind, name in names.items()
        if name
    )


def task_groups(logs: Sequence[Log]) -> list[str]:
    """A name for each log's task, the same whichever order the logs come in.

    Logs with the same id or the same text are one task, also by way of a third.
    """
    leader: dict[str, str] = {}

    def lead(key: str) -> str:
        while (above := leader.setdefault(key, key)) != key:
            leader[key] = leader[above]
            key = above
        return key

    keys = [task_keys(log) for log in logs]
    for own in keys:
        leaders = {lead(key) for key in own}
        leader.update(dict.fromkeys(leaders, min(leaders)))
    return [lead(min(own)) for own in keys]
