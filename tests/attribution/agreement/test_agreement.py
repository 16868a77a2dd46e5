import json
import random
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from statsmodels.stats import inter_rater

from attribution.agreement import Agreement, LogVotes, measure_votes

seeded = settings(derandomize=True, max_examples=40, deadline=None, database=None)


def votes(steps, **marked):
    return LogVotes(steps, {name: frozenset(chosen) for name, chosen in marked.items()})


@st.composite
def log_votes(draw, fewest, most):
    steps = draw(st.integers(1, 8))
    names = draw(st.lists(st.sampled_from("ABCD"), min_size=fewest, max_size=most, unique=True))
    return votes(steps, **{name: draw(st.sets(st.integers(0, steps - 1))) for name in names})


def studies(fewest=1, most=4):
    return st.lists(log_votes(fewest, most), min_size=1, max_size=8)


def ratings(logs, names="ABCD"):
    """A row a rater and a column a step, with NaN where the rater did not read the log."""
    return np.array(
        [
            [
                step in log.marked[name] if name in log.marked else np.nan
                for log in logs
                for step in range(log.steps)
            ]
            for name in names
        ],
        dtype=float,
    )


def test_three_readings_of_nine_steps_give_the_documented_numbers():
    found = measure_votes([votes(9, A=[5, 7, 8], B=[5, 6, 7, 8], C=[3, 5, 7, 8])])
    pair = found.pairs[0]
    assert (found.logs, found.steps, found.votes) == (1, 9, {"1": 2, "2": 0, "3": 3})
    assert [share.value for share in found.vote_shares.values()] == [0.4, 0, 0.6]
    assert found.alpha.value == pytest.approx(0.704545, abs=1e-6)
    assert found.fleiss_kappa.value == pytest.approx(0.693182, abs=1e-6)
    assert found.gwet_ac1.value == pytest.approx(0.713528, abs=1e-6)
    assert found.raw_agreement.value == pytest.approx(23 / 27)
    assert found.prevalence.value == pytest.approx(11 / 27)
    assert pair.annotators == ("A", "B")
    assert (pair.disagreement.value, pair.jaccard_distance.value) == (0.2, 0.25)
    assert pair.cohen_kappa.value == pytest.approx(0.769231, abs=1e-6)


def test_when_nobody_marks_anything_alpha_is_null_and_raw_agreement_is_whole():
    found = measure_votes([votes(4, A=[], B=[]), votes(6, A=[], B=[])])
    written = json.loads(json.dumps(found.model_dump(mode="json"), allow_nan=False))
    pair = written["pairs"][0]
    for undefined in (
        written["alpha"],
        written["fleiss_kappa"],
        written["vote_shares"]["1"],
        pair["disagreement"],
        pair["jaccard_distance"],
        pair["cohen_kappa"],
    ):
        assert undefined["value"] is None
        assert undefined["reason"]
    assert written["raw_agreement"] == {"value": 1, "low": 1, "high": 1}
    assert written["prevalence"]["value"] == 0


def test_when_everyone_marks_everything_alpha_and_kappa_are_null():
    found = measure_votes([votes(3, A=range(3), B=range(3), C=range(3))])
    assert found.alpha.value is found.fleiss_kappa.value is found.pairs[0].cohen_kappa.value is None
    assert found.pairs[0].disagreement.value == 0


def test_a_pair_with_no_log_in_common_is_undefined():
    found = measure_votes([votes(3, A=[1], B=[1]), votes(3, B=[0], C=[2]), votes(3, D=[1])])
    assert [pair.annotators for pair in found.pairs] == list(combinations("ABCD", 2))
    apart = found.pairs[1]
    assert apart.logs == 0
    for statistic in (apart.disagreement, apart.jaccard_distance, apart.cohen_kappa):
        assert (statistic.value, statistic.reason) == (None, "the two have no log in common")


def test_logs_with_fewer_than_two_annotations_are_left_out_and_counted():
    counted = [votes(5, A=[1], B=[1, 2]), votes(4, A=[0], B=[3])]
    found = measure_votes(iter([votes(7, A=[1, 2]), *counted, votes(2)]))
    assert found.left_out == {"fewer than two annotations": 2}
    assert found.model_copy(update={"left_out": {}}) == measure_votes(counted)


def test_no_logs_give_reasons_instead_of_numbers():
    found = measure_votes([])
    assert (found.logs, found.steps, found.votes, found.pairs) == (0, 0, {}, ())
    assert found.raw_agreement.reason == found.alpha.reason == "no log has two annotations"


def test_a_negative_value_is_not_clamped():
    found = measure_votes([votes(4, A=[0, 1], B=[2, 3])])
    assert found.pairs[0].cohen_kappa.value == found.fleiss_kappa.value == -1
    assert found.alpha.value == -0.75


def test_one_log_gives_no_interval_however_long_it_is():
    found = measure_votes([votes(500, A=range(40), B=range(20, 70))])
    assert found.alpha.value > 0
    assert found.alpha.low is found.alpha.high is found.pairs[0].cohen_kappa.low is None


def test_the_interval_matches_a_plain_bootstrap_of_whole_logs():
    draw = random.Random(5)
    logs = []
    for _ in range(30):
        first = draw.sample(range(20), 4)
        # Whole logs agree or do not, so resampling steps would give a much narrower interval.
        logs.append(votes(20, A=first, B=draw.choice([first, draw.sample(range(20), 4)])))
    tables = [ratings([log], "AB") for log in logs]
    alphas = [
        krippendorff.alpha(np.hstack(draw.choices(tables, k=30)), level_of_measurement="nominal")
        for _ in range(1000)
    ]
    found = measure_votes(logs).alpha
    assert [found.low, found.high] == pytest.approx(np.quantile(alphas, [0.025, 0.975]), abs=0.025)


@pytest.mark.parametrize(("steps", "marked"), [(3, [3]), (3, [-1]), (0, [])])
def test_a_mark_outside_the_log_is_refused(steps, marked):
    with pytest.raises(ValueError, match="step"):
        votes(steps, A=marked)


@seeded
@given(studies())
def test_alpha_matches_the_krippendorff_package(logs):
    table = ratings([log for log in logs if len(log.marked) > 1])
    found = measure_votes(logs).alpha.value
    if (table == 0).any() and (table == 1).any():
        assert found == pytest.approx(krippendorff.alpha(table, level_of_measurement="nominal"))
    else:
        assert found is None


@seeded
@given(studies(fewest=3, most=3))
def test_fleiss_kappa_matches_statsmodels(logs):
    failures = np.nansum(ratings(logs), axis=0)
    assume(failures.any() and (failures < 3).any())
    expected = inter_rater.fleiss_kappa(np.column_stack([failures, 3 - failures]))
    assert measure_votes(logs).fleiss_kappa.value == pytest.approx(expected)


@seeded
@given(studies(fewest=2))
def test_with_varying_raters_agreement_and_prevalence_are_means_over_steps(logs):
    units = [unit[~np.isnan(unit)] for unit in ratings(logs).T]
    agreed = np.mean([np.mean([a == b for a, b in combinations(unit, 2)]) for unit in units])
    share = np.mean([unit.mean() for unit in units])
    chance = 2 * share * (1 - share)
    assume(chance)
    found = measure_votes(logs)
    assert (found.raw_agreement.value, found.prevalence.value) == pytest.approx((agreed, share))
    assert found.gwet_ac1.value == pytest.approx((agreed - chance) / (1 - chance))
    assert found.fleiss_kappa.value == pytest.approx(1 - (1 - agreed) / chance)


@seeded
@given(studies(fewest=2))
def test_each_pair_matches_statsmodels_and_a_count_by_hand(logs):
    for pair in measure_votes(logs).pairs:
        common = [log for log in logs if set(pair.annotators) <= set(log.marked)]
        one, other = ratings(common, pair.annotators).astype(bool)
        differ, either = (one ^ other).sum(), (one | other).sum()
        anyone = np.nansum(ratings(common), axis=0).astype(bool).sum()
        assert pair.logs == len(common)
        assert pair.disagreement.value == (differ / anyone if anyone else None)
        assert pair.jaccard_distance.value == (differ / either if either else None)
        if len({*one, *other}) < 2:
            assert pair.cohen_kappa.value is None
        else:
            table = np.bincount(2 * one + other, minlength=4).reshape(2, 2)
            expected = inter_rater.cohens_kappa(table, return_results=False)
            assert pair.cohen_kappa.value == pytest.approx(expected)


@seeded
@given(studies(), st.permutations("WXYZ"), st.data())
def test_neither_names_nor_the_order_of_logs_change_any_digit(logs, pseudonyms, data):
    renamed = dict(zip("ABCD", pseudonyms, strict=True))
    disguised = [
        votes(log.steps, **{renamed[name]: log.marked[name] for name in reversed(log.marked)})
        for log in data.draw(st.permutations(logs))
    ]
    plain, hidden = (measure_votes(each).model_dump() for each in (logs, disguised))
    assert {frozenset(map(renamed.get, p.pop("annotators"))): p for p in plain.pop("pairs")} == {
        frozenset(p.pop("annotators")): p for p in hidden.pop("pairs")
    }
    assert plain == hidden


@seeded
@given(studies(fewest=0))
def test_the_result_survives_strict_json(logs):
    found = measure_votes(logs)
    written = json.dumps(found.model_dump(mode="json"), allow_nan=False)
    assert Agreement.model_validate(json.loads(written)) == found
