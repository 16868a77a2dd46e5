from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attribution.about import Partitioning
from attribution.partitions import partition_tasks

TASKS = [f"task {number}" for number in range(200)]


def test_the_shares_are_met_exactly_when_each_task_has_one_log():
    found = partition_tasks(TASKS, Partitioning(train=70, dev=10, test=20))
    assert Counter(found.values()) == {"train": 140, "dev": 20, "test": 40}


def test_the_seed_decides_and_the_order_does_not():
    first = partition_tasks(TASKS, Partitioning(seed=1))
    assert first == partition_tasks(reversed(TASKS), Partitioning(seed=1))
    assert first != partition_tasks(TASKS, Partitioning(seed=2))


def test_a_seed_gives_the_same_partitions_in_every_version():
    found = partition_tasks("abcdefghij", Partitioning())
    assert {task: part for task, part in found.items() if part != "train"} == {
        "a": "dev",
        "c": "test",
        "d": "test",
    }


def test_a_few_more_logs_move_only_a_few_tasks():
    before, after = (partition_tasks(tasks, Partitioning()) for tasks in (TASKS[:190], TASKS))
    assert sum(before[task] != after[task] for task in before) <= 10


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.integers(1, 30), min_size=3, max_size=40), st.integers(0, 100), st.data())
def test_each_partition_that_is_asked_for_gets_a_task_and_about_its_share(sizes, train, data):
    dev = data.draw(st.integers(0, 100 - train))
    shares = {"train": train, "dev": dev, "test": 100 - train - dev}
    logs = [str(task) for task, size in enumerate(sizes) for _ in range(size)]
    found = partition_tasks(logs, Partitioning(**shares))
    counts = Counter(found[task] for task in logs)
    assert set(counts) == {name for name, share in shares.items() if share}
    for name, share in shares.items():
        assert abs(counts[name] - share * len(logs) / 100) <= 2 * max(sizes)


@pytest.mark.parametrize(
    ("tasks", "shares", "cause"),
    [("aab", {}, "there are 2"), ("abc", {"train": 80}, "add up to 100")],
)
def test_what_cannot_be_divided_is_refused(tasks, shares, cause):
    with pytest.raises(ValueError, match=cause):
        partition_tasks(tasks, Partitioning(**shares))
