"""Every expected number here is worked by hand."""

import pytest

from attribution.comparison import compare_log, compare_run
from attribution.consensus import rank_steps
from attribution.labels import Annotation, GoldLog, Mark, Prediction
from attribution.logs import Log
from attribution.scoring import score


def steps_of(length):
    return [{"agent": "AB"[n % 2], "content": ""} for n in range(length)]


def voted(id, *people, length=10):
    """Each person's marks are steps, or the fields of a mark."""
    annotations = [
        Annotation(
            annotator=f"P{n}",
            marks=[Mark(step=m) if isinstance(m, int) else Mark(**m) for m in marks],
        )
        for n, marks in enumerate(people)
    ]
    steps = steps_of(length)
    gold = rank_steps([step["agent"] for step in steps], annotations)
    names = [each.annotator for each in annotations]
    return GoldLog(id=id, task="", steps=steps, annotators=names, gold=gold)


def referenced(id, step, length=10, **fields):
    return Log(id=id, task="", steps=steps_of(length), references=[{"step": step, **fields}])


def tries(log, *samples):
    """A sample is its steps, or the kind of its failure."""
    return [
        Prediction(log=log, sample=n, failure=steps)
        if isinstance(steps, str)
        else Prediction(
            log=log, sample=n, steps=[{"step": s} if isinstance(s, int) else s for s in steps]
        )
        for n, steps in enumerate(samples)
    ]


def compare(*pairs):
    return compare_run([log for log, _ in pairs], {log.id: tries(log.id, *s) for log, s in pairs})


def values(finding, number):
    return {group.name: group.numbers[number].value for group in finding.groups}


EXAMPLE = voted("one", [5, 7, 8], [5, 6, 7, 8], [3, 5, 7, 8], length=9)
SAMPLES = ([7, 8], [8, 3], [8, 6, 2])


def test_steps_are_found_missed_or_model_only_and_a_failure_is_no_vote():
    odd = [40, {"step": None, "agent": "B"}]
    [run] = compare_log(EXAMPLE, {"r": tries("one", *SAMPLES, "cut", odd)}).runs
    assert (run.found, run.missed, run.model_only) == ((3, 6, 7, 8), (5,), (2,))
    assert (run.samples, run.answered, run.steps[0].votes) == (5, 4, 3)
    assert [(each.sample, each.failure) for each in run.failed] == [(3, "cut")]
    assert ([s.step for s in run.outside], [s.agent for s in run.unplaced]) == ([40], ["B"])


@pytest.mark.parametrize(
    ("log", "why"),
    [
        (voted("x"), "unlabelled"),
        (referenced("x", None), "the reference names no step"),
        (referenced("x", 10), "a reference names a step outside the log"),
    ],
)
def test_without_gold_nothing_is_found_or_missed(log, why):
    found = compare_log(log, {"r": tries("x", [1])})
    [run] = found.runs
    assert (found.no_gold, run.found, run.missed, run.model_only) == (why, None, None, None)
    assert run.outcome(1) == "named"


def test_a_log_read_without_a_mark_has_model_only_steps_and_is_in_no_finding():
    found = compare((voted("clean", [], []), [[1]]))
    assert (found.logs, found.findings, found.left_out) == (0, {}, {"nobody marked a step": 1})
    assert found.tallies[0].model_only == (1,)


def test_recall_is_pooled_by_consensus_and_a_log_with_no_prediction_misses_all():
    found = compare((EXAMPLE, SAMPLES), (voted("two", [1], [1], [1, 2]), ["refused"]))
    consensus = found.findings["consensus"]
    assert values(consensus, "recall") == pytest.approx(
        {"3 of 3 votes": 2 / 4, "1 of 3 votes": 2 / 3}
    )
    assert values(consensus, "chance")["3 of 3 votes"] == pytest.approx(3 * 5 / 9 / 4)
    assert found.findings["recall"].sentence == "It finds 4 of the 7 marked steps."
    assert "at most 71.4%" in found.findings["recall"].caution
    assert found.unanswered == 1


def test_a_step_counts_once_under_each_of_its_categories():
    plan, tool = ({"step": 1, "category": name} for name in ("Plan", "Tool"))
    log = voted("x", [plan, 4], [plan], [tool, {"step": 2, "category": "Tool"}])
    finding = compare((log, [[1]])).findings["category"]
    assert values(finding, "recall") == {"Tool": 0.5, "Plan": 1, "(no category)": 0}


def test_lengths_are_cut_into_quarters_that_keep_equal_lengths_together():
    lengths = [4, 5, 9, 9, 9, 9, 20, 30]
    found = compare(*((referenced(str(n), 1, size), [[1]]) for n, size in enumerate(lengths)))
    groups = [(group.name, group.logs) for group in found.findings["length"].groups]
    assert groups == [("4 to 5 steps", 2), ("9 steps", 4), ("20 to 30 steps", 2)]


def test_distance_is_from_the_mean_target_and_leaves_out_a_top_step_outside_the_log():
    finding = compare(
        (voted("between", [2, 6], [2, 6, 9]), [[5]]),
        (voted("decisive", [{"step": 8, "decisive": True}, 1], [1], length=20), [[4]]),
        (voted("outside", [1]), [[99, 1]]),
    ).findings["timing"]
    numbers = {name: each.value for name, each in finding.numbers.items()}
    assert numbers == pytest.approx(
        {"steps": -1.5, "share": -0.05, "random_steps": 1, "random_share": 0.0625}
    )
    assert list(values(finding, "logs").values()) == [0.5, 0, 0.5, 0]
    assert "Left out: 1 log" in finding.basis


def test_each_log_has_one_unit_of_blame_and_an_agent_needs_no_step():
    finding = compare(
        (voted("shared", [0, 2, 3]), [[1]]),
        (voted("named", [0]), [[{"step": None, "agent": "b (thought)"}]]),
        (voted("silent", [0]), [[]]),
    ).findings["agent"]
    assert values(finding, "people") == pytest.approx({"B": 1 / 6, "A": 5 / 6})
    assert values(finding, "difference") == pytest.approx({"B": 5 / 6, "A": -5 / 6})
    assert finding.logs == 2


def test_a_reference_blames_the_agent_that_it_names():
    finding = compare((referenced("x", 0, agent="B"), [[1]])).findings["agent"]
    assert values(finding, "difference") == {"B": 0}


def test_disagreement_is_pooled_over_the_logs_that_both_sides_have():
    finding = compare(
        (EXAMPLE, SAMPLES),
        (voted("two", [1], [2]), [[1], [1], "cut"]),
        (voted("lone", [1], [2]), [[1]]),
    ).findings["disagreement"]
    # In the example, pairs of samples differ on 2, 3 and 3 steps, and people on 1, 1 and 2.
    assert values(finding, "samples") == pytest.approx(
        {"Disagreement": (8 / 3) / (5 + 1), "Jaccard distance": (8 / 3) / (11 / 3 + 1)}
    )
    assert values(finding, "annotators")["Disagreement"] == pytest.approx((4 / 3 + 2) / (5 + 2))
    assert finding.logs == 2


def test_what_is_undefined_says_why():
    findings = compare((referenced("x", 1), [[1]])).findings
    undefined = {name: each.sentence for name, each in findings.items() if not each.logs}
    assert set(undefined) == {"parity", "consensus", "category", "calibration", "disagreement"}
    assert "references" in undefined["parity"] and "no confidence" in undefined["calibration"]
    assert "two answered samples" in undefined["disagreement"]


def test_parity_and_calibration_are_the_leaderboards():
    pairs = [(voted(str(n), [n % 3, 5], [5, n % 4 + 6]), [[5, n % 5], [n % 7]]) for n in range(12)]
    findings = compare(*pairs).findings
    predictions = [each for log, samples in pairs for each in tries(log.id, *samples)]
    [scored] = score([log for log, _ in pairs], {"r": predictions}).runs
    gap = scored.parity.metrics["step_accuracy"].difference
    assert findings["parity"].groups[0].numbers["difference"] == gap
    assert findings["calibration"].numbers["ece"] == scored.calibration.ece


def late(logs, guess=lambda n: 7 + 2 * (n % 2)):
    pairs = [
        (referenced(str(n), 2), [[{"step": guess(n), "confidence": 0.9}]]) for n in range(logs)
    ]
    return compare(*pairs).findings


def test_a_clear_difference_is_said():
    findings = late(20)
    assert findings["timing"].sentence == (
        "It blames later than people do: by 6.0 steps on average, or 60.0% of the log."
    )
    assert findings["agent"].sentence.startswith("It over-blames B (100.0% of its blame, 0.0% of")
    assert findings["calibration"].sentence.startswith("It is overconfident")


def test_nothing_is_claimed_from_noise_or_from_a_few_logs():
    assert "do not show" in late(21, lambda n: 4 * (n % 2 == 0))["timing"].sentence
    assert "do not show" in late(20, lambda n: 9 if n < 5 else 2)["agent"].sentence
    assert all("too few" in late(9)[name].sentence for name in ("timing", "agent", "calibration"))


def test_a_gap_in_recall_is_said_only_where_the_interval_allows():
    def sentence(guess):
        pairs = [(voted(str(n), [1, 2], [1]), [[guess(n)]]) for n in range(20)]
        return compare(*pairs).findings["consensus"].sentence

    assert sentence(lambda n: 1 if n else 2).endswith(
        "95.0% of the marked steps with 2 of 2 votes and 5.0% with 1 of 2 votes; "
        "the gap is more than noise."
    )
    assert sentence(lambda n: 1 if n < 11 else 2).endswith("could be noise.")


def test_every_bar_has_as_many_logs_behind_it_as_it_says():
    found = compare(
        *(
            (voted(str(n), [n % 3, 5], [5, n % 4 + 6], length=10 + n), [[5, n % 5], [n % 7]])
            for n in range(12)
        )
    )
    bars = [bar for f in found.findings.values() for g in f.groups for bar in (g, *g.parts)]
    assert len(bars) > 40
    for bar in bars:
        assert sum(bar.bar in log.bars for log in found.tallies) == bar.logs


@pytest.mark.parametrize(("hits", "clear"), [(19, True), (4, False)])
def test_a_category_that_is_never_found_is_not_taken_as_certain(hits, clear):
    marks = [{"step": 1, "category": "Plan"}, {"step": 2, "category": "Tool"}]
    pairs = [(voted(str(n), marks), [[1 if n < hits else 9]]) for n in range(20)]
    assert ("clearly more than the 0.0%" in compare(*pairs).findings["category"].sentence) == clear


def test_top_steps_that_tie_share_the_log_so_that_no_run_looks_early_for_it():
    findings = compare((referenced("x", 4), [[2], [7], [50]])).findings
    assert findings["timing"].numbers["steps"].value == 0.5
    assert list(values(findings["timing"], "logs").values()) == [0.5, 0, 0.5]
    assert values(findings["agent"], "run") == {"B": 0.5, "A": 0.5}
