from itertools import permutations, product
from math import log2

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.attribution.scoring.cases import log, scores, voted

EXAMPLE = voted("example", marks=[[5, 7, 8], [5, 6, 7, 8], [3, 5, 7, 8]])


def dcg(gains):
    return sum(gain / log2(place + 2) for place, gain in enumerate(list(gains)[:5]))


def test_three_samples_give_the_documented_scores():
    found = scores(EXAMPLE, [7, 8], [8, 3], [8, 6, 2])
    assert found["ndcg@5"] == pytest.approx(0.322799, abs=1e-6)
    assert found["vote_ndcg@5"] == pytest.approx(0.753860, abs=1e-6)
    assert found["step_accuracy"] == found["agent_accuracy"] == 1


@pytest.mark.parametrize(("order", "ndcg"), [([5, 7, 8], 0.963), ([8, 7, 5], 0.700)])
def test_ndcg_rewards_early_steps_and_vote_ndcg_does_not(order, ndcg):
    found = scores(EXAMPLE, order)
    assert (found["ndcg@5"], found["vote_ndcg@5"]) == pytest.approx((ndcg, 0.887), abs=5e-4)


def test_the_gold_order_scores_one_on_everything():
    assert set(scores(EXAMPLE, [5, 7, 8, 3, 6]).values()) == {1}


def test_linear_gain_is_the_relevance_itself():
    found = scores(EXAMPLE, [8, 7, 5], gain="linear")
    assert found["ndcg@5"] == pytest.approx(dcg([3, 4, 5]) / dcg([5, 4, 3, 2, 1]))


def test_thousands_of_gold_steps_do_not_overflow():
    gold = voted("long", 3000, marks=[range(3000)])
    assert scores(gold, [1])["ndcg@5"] == pytest.approx(8 / dcg([16, 8, 4, 2, 1]))


def test_only_five_places_count():
    assert scores(log("a", references=[8]), [0, 1, 2, 3, 4, 8])["ndcg@5"] == 0


def test_a_step_listed_twice_counts_once():
    assert scores(EXAMPLE, [5, 5, 7]) == scores(EXAMPLE, [5, 7])
    assert scores(EXAMPLE, [0, 0, 0], [5], [5]) == scores(EXAMPLE, [0], [5], [5])


def test_an_empty_sample_still_makes_the_others_votes():
    gold = log("a", references=[7])
    assert scores(gold, [7, 2])["step_accuracy"] == 1
    assert scores(gold, [7, 2], [])["step_accuracy"] == 0


def test_a_run_that_ties_every_step_does_not_earn_one():
    gold = voted("a", marks=[[0], [0]])
    found = scores(gold, range(9), range(9))
    assert found["vote_ndcg@5"] == pytest.approx(dcg([2 / 9] * 5) / 2)


def test_a_log_of_one_step_has_defined_scores():
    assert set(scores(log("a", 1, references=[0]), [0]).values()) == {1}


def test_steps_and_agents_never_match_by_substring():
    found = scores(log("a", 12, references=[(1, "Expert")]), [(10, "Data_Expert")])
    assert found["step_accuracy"] == found["agent_accuracy"] == 0


def test_near_misses_count_within_their_distance():
    found = scores(log("a", references=[1, 8]), [5])
    assert [found[f"step_accuracy_within_{off}"] for off in range(1, 6)] == [0, 0, 1, 1, 1]


def test_targets_are_the_steps_with_the_most_votes():
    assert [step for step in range(9) if scores(EXAMPLE, [step])["step_accuracy"]] == [5, 7, 8]


def test_a_decisive_step_is_the_target_even_with_fewer_votes():
    gold = voted("a", marks=[[2, 6], [2], [2]], decisive=[6])
    for metric in ("step_accuracy", "agent_accuracy"):
        assert (scores(gold, [6])[metric], scores(gold, [2])[metric]) == (1, 0)


@pytest.mark.parametrize("outside", [9, -1, 10**30, None])
def test_an_impossible_step_keeps_its_place_and_earns_nothing(outside):
    found = scores(log("a", references=[0, 8]), [outside, 0])
    assert found.pop("ndcg@5") == pytest.approx(dcg([0, 3]) / dcg([3, 1]))
    assert found.pop("vote_ndcg@5") == pytest.approx(dcg([0, 1]) / dcg([1, 1]))
    assert (found.pop("precision"), found.pop("recall")) == (1 if outside is None else 0.5, 0.5)
    assert set(found.values()) == {0}


@pytest.mark.parametrize("step", [99, None])
@pytest.mark.parametrize("samples", [1, 2])
def test_an_agent_named_without_a_usable_step_still_counts(step, samples):
    found = scores(log("a", references=[3]), *[[(step, "agent 3")]] * samples)
    assert (found["agent_accuracy"], found["step_accuracy"]) == (1, 0)


def test_samples_without_a_step_do_not_outvote_one_with_a_step():
    found = scores(log("a", references=[3]), [(None, "x")], [(None, "x")], [3])
    assert set(found.values()) == {1}


@pytest.mark.parametrize("name", ["PLANNER", "Planner (-> Coder)", " planner [thought] "])
def test_agents_match_ignoring_case_and_a_bracketed_suffix(name):
    gold = log("a", ["Coder", "Planner (plan)"], references=[1])
    assert scores(gold, [(0, name)])["agent_accuracy"] == 1


def test_a_name_that_is_all_bracket_is_kept():
    assert scores(log("a", ["(a)", "(b)"], references=[1]), [0])["agent_accuracy"] == 0


def test_a_named_agent_wins_over_the_speaker_on_both_sides():
    gold = log("a", ["Planner", "Coder"], references=[(1, "Planner")])
    assert scores(gold, [1])["agent_accuracy"] == 0
    assert scores(gold, [0])["agent_accuracy"] == 1
    assert scores(gold, [(1, "Planner")])["agent_accuracy"] == 1


def test_the_name_given_most_often_for_the_top_step_is_blamed():
    gold = log("a", references=[(4, "Coder")])
    samples = [(2, "Planner"), (3, "Planner")], [(2, "coder")], [(2, "Coder (run)")]
    assert scores(gold, *samples)["agent_accuracy"] == 1


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.sets(st.integers(0, 5), min_size=1), min_size=1, max_size=3),
    st.lists(st.lists(st.integers(0, 6), max_size=4), min_size=2, max_size=4),
)
def test_pooled_samples_match_the_definitions_worked_out_in_full(marks, samples):
    gold = voted("a", 6, marks=marks)
    votes = {entry.step: entry.votes for entry in gold.gold}
    gains = {step: 2 ** (len(votes) - place) - 1 for place, step in enumerate(votes)}
    tiers = [
        [step for step in range(7) if sum(step in sample for sample in samples) == count]
        for count in range(len(samples), 0, -1)
    ]
    # Sharing a tie's gain is the same as averaging over every way to break the tie.
    orders = [sum(order, ()) for order in product(*map(permutations, tiers))]
    shared = np.mean([dcg(votes.get(step, 0) for step in order) for order in orders])
    earliest = dcg(gains.get(step, 0) for step in orders[0])
    found = scores(gold, *samples)
    assert found["vote_ndcg@5"] == pytest.approx(shared / dcg(votes.values()))
    assert found["ndcg@5"] == pytest.approx(earliest / dcg(gains.values()))
