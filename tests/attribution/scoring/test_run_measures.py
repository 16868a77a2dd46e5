"""Precision, recall, categories, calibration and cost, against hand-worked numbers."""

import random
from collections import defaultdict

import pytest

from attribution.labels import Prediction, Usage
from attribution.logs import Reference
from attribution.scoring import score
from attribution.scoring.calibration import bin_of
from tests.attribution.scoring.cases import log, said, values, voted

EXAMPLE = voted("a", marks=[[5, 7, 8], [5, 6, 7, 8], [3, 5, 7, 8]])


def scored(gold, *samples):
    return score(gold, {"run": samples}).runs[0]


def tries(name, *samples):
    return [said(name, *steps, sample=number) for number, steps in enumerate(samples)]


def test_precision_and_recall_are_means_over_logs_with_silence_as_zero():
    gold = [EXAMPLE, voted("b", marks=[[1]]), voted("c", marks=[[1]])]
    found = values(scored(gold, *tries("a", [7, 8], [8, 3], [8, 6, 2]), said("b", 1, 1, 99)))
    assert found["precision"] == pytest.approx((4 / 5 + 1 / 2 + 0) / 3)
    assert found["recall"] == pytest.approx((4 / 5 + 1 + 0) / 3)


def test_a_failed_sample_is_not_ranked_but_one_that_found_nothing_is():
    lone = said("a", 8, 5)
    failed = scored([EXAMPLE], lone, said("a", 0, sample=1, failure="cut"))
    assert failed.metrics == scored([EXAMPLE], lone).metrics
    assert failed.coverage.pooled_logs == 0
    assert scored([EXAMPLE], lone, said("a", sample=1)).metrics != failed.metrics


def test_failures_are_counted_by_kind_and_their_logs_score_zero():
    gold = [log(name, references=[1]) for name in "abc"]
    run = scored(
        gold,
        said("a", 1),
        said("a", sample=1, failure="cut"),
        said("b", 1, failure="cut"),
        said("b", sample=1, failure="refused"),
    )
    coverage = run.coverage
    assert (coverage.samples, coverage.failed_samples) == (4, {"cut": 2, "refused": 1})
    assert (coverage.failed_logs, coverage.missing_logs) == (("b",), ("c",))
    assert (coverage.unusable_logs, run.predicted) == ((), 1)
    assert values(run)["step_accuracy"] == pytest.approx(1 / 3)
    assert "failed samples, dropped before ranking: 3 of 4 (2 cut, 1 refused)" in run.warnings


def test_any_category_of_the_gold_is_right_and_none_is_wrong():
    given = [(1, "Planning"), (1, "Tools"), (2, "Tools"), (3, "Tools"), (4, ""), (5, "Tools")]
    references = tuple(Reference(step=step, category=name) for step, name in given)
    gold = [log("a").model_copy(update={"references": references})]
    named = [(1, " tools"), (2, "Planning"), (3, ""), (4, "Tools"), (6, "Tools")]
    sample = Prediction(log="a", steps=[{"step": s, "category": c} for s, c in named])
    found = scored(gold, sample).categories
    assert (found.accuracy.value, found.steps, found.logs) == (pytest.approx(1 / 3), 3, 1)
    assert scored(gold, said("a", 1)).categories.accuracy.reason == "it names no categories"
    assert scored([EXAMPLE], sample).categories.accuracy.reason == "the gold has no categories"


def test_the_confidence_of_several_samples_is_their_share():
    found = scored([EXAMPLE], *tries("a", [7, 8], [8, 3], [8, 6, 2])).calibration
    # Step 8 has 1 and is right. Steps 3, 6 and 7 have a third and are right, and 2 is wrong.
    assert found.brier.value == pytest.approx((3 * (2 / 3) ** 2 + (1 / 3) ** 2) / 5)
    assert found.ece.value == pytest.approx(4 / 5 * (3 / 4 - 1 / 3))
    assert [(b.low, b.steps, b.hits) for b in found.bins if b.steps] == [(0.3, 4, 3), (0.9, 1, 1)]


def test_calibration_equals_a_count_over_every_step():
    draw = random.Random(3)
    gold = [log(str(n), references=draw.sample(range(9), 3)) for n in range(40)]
    samples, pairs = [], []
    for each in gold:
        sure = {step: draw.random() for step in draw.sample(range(11), draw.randint(1, 4))}
        entries = [{"step": step, "confidence": c} for step, c in sure.items()]
        samples.append(Prediction(log=each.id, steps=[*entries, {"step": 20, "confidence": 80}]))
        pairs += [(c, step in {r.step for r in each.references}) for step, c in sure.items()]
    bins = defaultdict(list)
    for confidence, hit in pairs:
        bins[f"{confidence:.15f}"[2]].append(confidence - hit)
    found = scored(gold, *samples).calibration
    assert found.brier.value == pytest.approx(sum((c - y) ** 2 for c, y in pairs) / len(pairs))
    assert found.ece.value == pytest.approx(sum(abs(sum(b)) for b in bins.values()) / len(pairs))
    assert (found.logs, found.steps, found.steps_without_confidence) == (40, len(pairs), 40)
    assert found.brier.low < found.brier.value < found.brier.high


def test_a_bin_includes_its_lower_edge_and_the_last_includes_one():
    assert [bin_of(tenths / 10) for tenths in range(11)] == [*range(10), 9]
    assert (bin_of(0.1 + 0.7), bin_of(0.299)) == (8, 2)


def test_cost_counts_failed_samples_and_only_logs_that_record_it():
    gold = [log(name, references=[1]) for name in "abcd"]
    paid = Usage(calls=2, input_tokens=90, output_tokens=10, seconds=1.5)
    cost = scored(
        gold,
        said("a", 1, usage=paid),
        said("a", sample=1, usage=paid, failure="cut"),
        said("b", 1, usage=Usage(calls=1, seconds=1)),
        said("c", 1, usage=paid),
        said("c", 1, sample=1),
    ).cost
    assert (cost.tokens.value, cost.calls.value, cost.seconds.value) == (200, 2.5, 2)
    assert cost.logs == {"tokens": 1, "calls": 2, "seconds": 2}


def test_no_record_is_undefined_but_no_model_is_free():
    assert scored([EXAMPLE], said("a", 5)).cost.tokens.reason == "the run records no tokens"
    assert scored([EXAMPLE], said("a", 5, usage=Usage(seconds=0.1))).cost.tokens.value == 0


def test_an_absurd_usage_is_no_record():
    usage = Usage(calls=1, input_tokens=10**400, seconds=1e308)
    run = scored([EXAMPLE], *(said("a", 5, sample=n, usage=usage) for n in range(2)))
    assert (run.cost.tokens.value, run.cost.seconds.value, run.cost.calls.value) == (None, None, 2)
