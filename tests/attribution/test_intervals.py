import numpy as np
import pytest

from attribution.intervals import Bootstrap, means
from attribution.values import Statistic


def mean(values):
    return means(np.array(values, dtype=float).reshape(-1, 1), undefined="no logs")[0]


def test_the_interval_of_a_mean_is_close_to_the_normal_one_on_many_logs():
    values = np.random.default_rng(1).normal(size=1000)
    margin = 1.96 * values.std() / np.sqrt(len(values))
    found = mean(values)
    assert found.value == pytest.approx(values.mean())
    assert found.value - found.low == pytest.approx(margin, rel=0.08)
    assert found.high - found.value == pytest.approx(margin, rel=0.08)


def test_about_95_in_100_intervals_hold_the_truth():
    studies = np.random.default_rng(2).random((100, 400)) < 0.3
    found = means(studies.astype(float), undefined="")
    assert 0.91 <= np.mean([each.low <= 0.3 <= each.high for each in found]) <= 0.98


def test_the_order_of_the_logs_changes_nothing():
    values = np.random.default_rng(3).random(30)
    assert mean(values) == mean(values[::-1])


def test_an_interval_does_not_depend_on_the_other_columns():
    rows = np.random.default_rng(4).integers(9, size=(30, 3)).astype(float)
    assert means(rows, undefined="")[0] == mean(rows[:, 0])


def test_no_logs_give_a_reason():
    assert mean([]) == Statistic.undefined("no logs")


def test_one_log_gives_no_interval():
    assert mean([0.5]) == Statistic(value=0.5)


def test_too_many_undefined_resamples_give_no_interval():
    rows = np.array([[1.0, 2.0], [0, 0], [0, 0], [0, 0]])
    assert Bootstrap(rows).ratio(0, 1, undefined="") == Statistic(value=0.5)


def test_a_rare_undefined_resample_is_passed_over():
    rows = np.array([[0.0, 0.0], [1, 2], [1, 3], [2, 2], [0, 4]])
    found = Bootstrap(rows).ratio(0, 1, undefined="")
    assert found.low < found.value < found.high


def test_rounding_never_puts_the_value_outside_its_interval():
    found = mean([0.1] * 37)
    assert found.low <= found.value <= found.high
