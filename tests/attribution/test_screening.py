from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attribution.screening import match, measure

STEPS = st.sets(st.integers(0, 13), max_size=5)


def rows(*arguments):
    return [(each.outcome, each.key_step, each.marked_step) for each in match(*arguments)]


def test_every_key_step_and_mark_gets_one_row_in_the_order_of_the_log():
    assert rows([0, 5, 20, 30], [1, 5, 12, 23, 40], [12]) == [
        ("near_miss", 0, 1),
        ("found", 5, 5),
        ("accepted", None, 12),
        ("missed", 20, None),
        ("extra", None, 23),
        ("missed", 30, None),
        ("extra", None, 40),
    ]


@pytest.mark.parametrize(
    ("key", "marked", "pairs"),
    [
        ([4, 6], [5], [(4, 5)]),
        ([4], [2, 5], [(4, 5)]),
        ([4], [3, 5], [(4, 3)]),
        ([2, 5], [4, 7], [(2, 4), (5, 7)]),
        ([3, 4], [4, 5], [(3, 5)]),
        ([4], [4, 5], []),
    ],
)
def test_near_misses_are_one_to_one_and_never_take_a_found_step(key, marked, pairs):
    assert [row[1:] for row in rows(key, marked) if row[0] == "near_miss"] == pairs


@given(STEPS, STEPS)
def test_no_pairing_has_more_near_misses_or_nearer_ones(key, marked):
    steps, marks = key - marked, marked - key
    gaps = (
        [abs(step - mark) for step, mark in zip(some, others, strict=True)]
        for size in range(min(len(steps), len(marks)) + 1)
        for some in combinations(steps, size)
        for others in permutations(marks, size)
    )
    best = max((len(each), -sum(each)) for each in gaps if max(each, default=0) <= 2)
    ours = [abs(step - mark) for outcome, step, mark in rows(key, marked) if outcome == "near_miss"]
    assert (len(ours), -sum(ours)) == best


def test_a_near_miss_earns_half_and_an_accepted_mark_earns_all():
    key, marked = [1, 5, 20, 30], [1, 6, 12, 15, 40]
    before, after = measure(match(key, marked)), measure(match(key, marked, [1, 6, 12]))
    assert (before.found, before.near_misses, before.missed, before.extra) == (1, 1, 2, 3)
    assert (before.key_credit.value, before.mark_credit.value) == (1.5 / 4, 1.5 / 5)
    assert (after.near_misses, after.extra, after.accepted) == (1, 2, 2)
    assert (after.key_credit.value, after.mark_credit.value) == (1.5 / 4, 3 / 5)


def test_a_share_of_nothing_is_null_with_a_reason():
    unmarked, keyless = measure(match([3], [])), measure(match([], [3]))
    assert (unmarked.key_credit.value, unmarked.mark_credit.value) == (0, None)
    assert unmarked.mark_credit.reason == "No step was marked."
    assert (keyless.key_credit.value, keyless.key_credit.reason) == (None, "The key has no steps.")
