from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attribution.findings import Dependency, Edge
from attribution.methods.falat.pruning import DEAD_END, downstream, prune, usable


def edges(*triples):
    return [Edge(earlier=earlier, later=later, kind=kind) for earlier, later, kind in triples]


ANCHOR = (9, None, "follow_up")
"""Step 9 is always kept, so that the rule for an empty result stays out of the way."""

CASES = {
    "follow_up carries": ([(1, 2, "follow_up"), (2, None, "follow_up")], {}),
    "error_shift carries": ([(1, 2, "error_shift"), (2, None, "error_shift")], {}),
    "untyped carries": ([(1, 2, "untyped"), (2, None, "untyped")], {}),
    "no influence": ([(1, 2, "no_influence"), (2, 9, "follow_up")], {1: DEAD_END}),
    "a dead end": ([(1, 2, "follow_up"), (2, 9, "dead_end")], {1: DEAD_END, 2: DEAD_END}),
    "one dead end of two ways": ([(1, 2, "dead_end"), (1, 9, "follow_up")], {2: DEAD_END}),
    "a correction": (
        [(1, 2, "correction"), (1, 9, "follow_up"), (2, 9, "follow_up")],
        {1: "Step 2 corrects it."},
    ),
    "a correction cuts the path": (
        [(1, 2, "follow_up"), (2, 9, "follow_up"), (2, None, "correction")],
        {1: DEAD_END, 2: "The answer corrects it."},
    ),
    "a repeat hands its path to the original": (
        [(1, 2, "redundancy"), (2, None, "follow_up")],
        {2: "It only repeats step 1."},
    ),
    "a corrected fault comes back": (
        [(1, 9, "correction"), (1, 2, "redundancy"), (2, None, "follow_up")],
        {1: "Step 9 corrects it."},
    ),
    "backwards": ([(2, 1, "follow_up"), (1, None, "follow_up")], {2: DEAD_END}),
    "a loop": ([(1, 2, "follow_up"), (2, 1, "follow_up")], {1: DEAD_END, 2: DEAD_END}),
    "itself": ([(1, 1, "correction"), (1, 2, "follow_up"), (2, 9, "follow_up")], {}),
    "an unknown step": (
        [(1, 5, "follow_up"), (5, None, "follow_up"), (2, 9, "follow_up"), (-1, 2, "redundancy")],
        {1: DEAD_END},
    ),
    "two kinds": ([(1, 2, "correction"), (1, 2, "follow_up"), (2, 9, "follow_up")], {}),
}


@pytest.mark.parametrize("case", CASES)
def test_each_rule(case):
    triples, dropped = CASES[case]
    pruning = prune([1, 2, 9], edges(*triples, ANCHOR))
    assert (pruning.dropped, pruning.kept_all) == (dropped, False)


def test_all_are_kept_if_none_would_be():
    pruning = prune([2, 1], edges((1, 2, "correction")))
    assert (pruning.kept, pruning.dropped, pruning.kept_all) == ([1, 2], {}, True)


def test_a_fault_goes_no_further_than_a_corrected_step():
    chain = edges((1, 2, "follow_up"), (2, 3, "follow_up"), (2, 4, "correction"))
    assert downstream(1, chain) == {2}


def test_a_long_chain_needs_no_recursion():
    chain = edges(*((n, n + 1, "follow_up") for n in range(2999)), (2999, None, "follow_up"))
    assert prune(range(3000), chain).kept == list(range(3000))


ENDS = st.integers(-1, 6)
STEPS = st.sets(st.integers(0, 5), min_size=1)
KINDS = st.sampled_from(get_args(Dependency))
EDGES = st.lists(st.builds(Edge, earlier=ENDS, later=st.none() | ENDS, kind=KINDS), max_size=25)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(STEPS, EDGES)
def test_pruning_agrees_with_a_search_of_every_path(steps, said):
    graph = usable(said, steps)
    corrected = {edge.earlier for edge in graph if edge.kind == "correction"}
    live = [edge for edge in graph if edge.earlier not in corrected and edge.kind != "dead_end"]

    def reaches(step):
        return step is None or any(reaches(edge.later) for edge in live if edge.earlier == step)

    repeats = {edge.later for edge in live if edge.kind == "redundancy"}
    left = {step for step in steps if reaches(step)} - repeats
    pruning = prune(steps, said)
    assert (pruning.kept, pruning.kept_all) == (sorted(left or steps), not left)
    assert sorted([*pruning.kept, *pruning.dropped]) == sorted(steps)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(STEPS, EDGES)
def test_neither_order_nor_unusable_edges_matter(steps, said):
    graph = usable(said, steps)
    assert prune(steps, said) == prune(steps, said[::-1]) == prune(steps, graph)
    for edge in graph:
        assert edge.earlier in steps and edge.kind != "no_influence"
        assert edge.later is None or (edge.later in steps and edge.later > edge.earlier)
