"""Dividing logs into train, dev and test, so that no task is in two of them."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from attribution.about import Partitioning

Partition = Literal["train", "dev", "test"]
PARTITIONS: tuple[Partition, ...] = ("train", "dev", "test")


def partition_tasks(task_ids: Iterable[str], asked: Partitioning) -> dict[str, Partition]:
    """Give the task of each log. Only the seed and the tasks decide, and never their order.

    The tasks are lined up by a seeded hash, and the line is cut at the shares asked for. So when
    a later release adds logs, only tasks near the cuts can move.
    """
    shares = {name: getattr(asked, name) for name in PARTITIONS}
    if min(shares.values()) < 0 or sum(shares.values()) != 100:
        raise ValueError("the shares of train, dev and test must add up to 100")
    logs = Counter(task_ids)
    line = sorted(logs, key=lambda task: hashlib.sha256(f"{asked.seed} {task}".encode()).digest())
    wanted = [name for name in PARTITIONS if shares[name]]
    if len(line) < len(wanted):
        raise ValueError(f"{len(wanted)} partitions need as many tasks, and there are {len(line)}")

    total, found = logs.total(), dict[str, Partition]()
    at = placed = in_current = 0
    cut = shares[wanted[0]]
    for position, task in enumerate(line):
        later = len(wanted) - at - 1
        past_cut = 100 * (2 * placed + logs[task]) > 2 * cut * total  # by the task's middle
        if in_current and later and (past_cut or len(line) - position == later):
            at, in_current = at + 1, 0
            cut += shares[wanted[at]]
        found[task] = wanted[at]
        placed, in_current = placed + logs[task], in_current + 1
    return found
