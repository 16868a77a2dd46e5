"""The paired bootstrap, and score against the number of samples."""

import math
import random
from itertools import combinations
from statistics import mean

import numpy as np
import pytest
from scipy.stats import bootstrap

from attribution.labels import Usage
from attribution.scoring import score
from tests.attribution.scoring.cases import log, said, values

GOLD = [log(f"{n:03}", references=[4]) for n in range(200)]


def right_on(numbers):
    return [said(each.id, 4 if n in numbers else 0) for n, each in enumerate(GOLD)]


def gap(one, other):
    first, _ = score(GOLD, {"one": right_on(one), "other": right_on(other)}).runs
    return first.against_runs["other"]["step_accuracy"]


def test_the_interval_of_a_gap_agrees_with_scipy():
    one, other = range(110), range(30, 125)
    hits = [[float(n in numbers) for n in range(200)] for numbers in (one, other)]
    wanted = bootstrap(
        hits,
        lambda a, b, axis: a.mean(axis) - b.mean(axis),
        paired=True,
        method="percentile",
        rng=np.random.default_rng(1),
    ).confidence_interval
    found = gap(one, other)
    assert (found.difference.value, found.wins, found.losses) == (pytest.approx(0.075), 30, 15)
    assert (found.difference.low, found.difference.high) == pytest.approx(wanted, abs=0.011)


@pytest.mark.parametrize(
    ("one", "other", "verdict"),
    [
        (range(110), range(100), "ahead"),  # though the two runs' own intervals overlap
        (range(100), range(110), "behind"),
        (range(110), range(100, 200), "within noise"),
        (range(100), range(100), "within noise"),
        (range(105), range(100), "too few logs"),
    ],
)
def test_a_gap_is_judged_log_by_log(one, other, verdict):
    assert gap(one, other).verdict == verdict


def test_a_gap_does_not_depend_on_order_or_on_other_runs():
    runs = {"b": right_on(range(90)), "a": right_on(range(40, 150)), "c": right_on(range(7))}
    b, a, _ = score(GOLD, runs).runs
    alone, _ = score(GOLD, {name: runs[name] for name in "ab"}).runs
    assert a.against_runs["b"] == alone.against_runs["b"]
    there, back = a.against_runs["b"]["ndcg@5"], b.against_runs["a"]["ndcg@5"]
    assert (there.difference.low, there.wins) == (-back.difference.high, back.losses)


def test_a_run_is_paired_with_each_baseline():
    report = score(GOLD, {"random": right_on(range(60))})
    [run] = report.runs
    for baseline in report.baselines:
        found = {m: g.difference.value for m, g in run.against_baselines[baseline.name].items()}
        assert found == pytest.approx({m: values(run)[m] - v for m, v in values(baseline).items()})
    verdicts = [gaps["step_accuracy"].verdict for gaps in run.against_baselines.values()]
    assert verdicts == ["ahead", "ahead", "ahead", "behind"]


def test_each_size_is_the_mean_of_the_runs_made_of_that_many_samples():
    draw, gold = random.Random(0), GOLD[:12]
    samples = [
        said(
            each.id,
            *draw.sample(range(6), 2),
            sample=number,
            failure="cut" if draw.random() < 0.2 else None,
            usage=Usage(calls=1, input_tokens=draw.randint(1, 99)),
        )
        for each in gold[:-1]
        for number in range(4)
    ]
    [run] = score(gold, {"run": samples}).runs
    assert [(size.samples, size.short_logs) for size in run.by_samples] == [
        (n, 1) for n in (1, 2, 3, 4)
    ]
    for size in run.by_samples:
        subsets = combinations(range(4), size.samples)
        parts = score(gold, {str(k): [s for s in samples if s.sample in k] for k in subsets}).runs
        wanted = {m: mean(values(part)[m] for part in parts) for m in run.metrics}
        assert values(size) == pytest.approx(wanted)
        assert size.tokens.value == pytest.approx(mean(part.cost.tokens.value for part in parts))
    assert run.by_samples[-1].metrics == run.metrics


def test_many_samples_are_drawn_with_a_seed_and_without_bias():
    samples = [said(each.id, 4 if n < 3 else 0, sample=n) for each in GOLD for n in range(12)]
    [run], [again] = (score(GOLD, {"run": order}).runs for order in (samples, samples[::-1]))
    assert run.by_samples == again.by_samples
    assert [size.samples for size in run.by_samples] == [1, 2, 3, 5, 7, 10, 12]
    for size in run.by_samples:
        never = math.comb(9, size.samples) / math.comb(12, size.samples)
        assert values(size)["recall"] == pytest.approx(1 - never, abs=0.03)
