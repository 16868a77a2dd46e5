import json

import pytest

from attribution.scoring import ImpossibleStep, ScoreReport, ScoringError, score
from tests.attribution.scoring.cases import log, said, values, voted

TWO_SPLITS = [log("Easy/7", references=[1]), log("Hard/7", references=[2])]


def run_on(gold, *predictions, **options):
    return score(gold, {"run": predictions}, **options).runs[0]


def test_unanswered_logs_stay_in_the_denominator():
    gold = [log(str(number), references=[1]) for number in range(8)]
    run = run_on(gold, *(said(str(number), 1 if number < 2 else 5) for number in range(6)))
    accuracy = run.metrics["step_accuracy"]
    assert (run.logs, run.predicted, accuracy.value) == (8, 6, 0.25)
    assert accuracy.low < 0.25 < accuracy.high
    assert run.coverage.missing_logs == ("6", "7")
    assert run.mismatch is None


def test_every_gap_in_a_run_is_reported():
    gold = [log(name, references=[1]) for name in "abcde"]
    run = run_on(
        gold, said("a", 40, 1), said("b", 9), said("c"), said("d", (None, "x")), said("zz", 1)
    )
    assert (run.logs, run.predicted) == (5, 1)
    assert run.coverage.unknown_logs == ("zz",)
    assert run.coverage.missing_logs == ("e",)
    assert run.coverage.unusable_logs == ("b", "c", "d")
    assert run.coverage.impossible_steps == (
        ImpossibleStep(log="a", step=40),
        ImpossibleStep(log="b", step=9),
    )
    assert len(run.warnings) == 4


def test_a_log_whose_gold_is_empty_is_left_out_even_if_it_has_a_reference():
    gold = [voted("a", marks=[[1]]), voted("b", marks=[[], []], references=[1])]
    report = score(gold, {"run": [said("a", 1), said("b", 1)]})
    assert (report.logs, report.left_out) == (1, {"nobody marked a step": 1})
    assert report.runs[0].warnings == ()
    assert {row.logs for row in (*report.runs, *report.baselines)} == {1}


def test_gold_wins_over_references():
    with_both = voted("a", marks=[[3]], references=[1])
    plain = log("a", references=[1])
    for gold in ([with_both], [plain, with_both], [with_both, plain]):
        report = score(gold, {"run": [said("a", 3)]})
        assert (report.gold, report.logs, values(report.runs[0])["ndcg@5"]) == ("votes", 1, 1)


def test_votes_and_references_never_share_a_mean():
    report = score([voted("a", marks=[[3]]), log("b", references=[1])], {})
    assert (report.logs, report.left_out) == (1, {"no votes, where other logs have them": 1})


def test_references_that_cannot_be_used_are_counted_by_reason():
    labels = [[1], [], [(None, "Coder")], [9]]
    report = score([log(str(n), references=each) for n, each in enumerate(labels)], {})
    assert (report.gold, report.logs) == ("references", 1)
    assert report.left_out == {
        "a reference names a step outside the log": 1,
        "no reference": 1,
        "the reference names no step": 1,
    }


def test_with_every_log_left_out_the_scores_are_null_not_zero():
    report = score([voted("a", marks=[[]])], {"run": [said("a", 1)]})
    statistics = [s for row in (*report.runs, *report.baselines) for s in row.metrics.values()]
    assert {(each.value, each.reason) for each in statistics} == {(None, "no log has a gold step")}


def test_a_name_in_two_splits_is_refused_with_the_way_out():
    with pytest.raises(ScoringError, match=r'"7\.json".*--split.*"Easy", "Hard"'):
        run_on(TWO_SPLITS, said("7.json", 1))


def test_a_split_settles_names_and_the_denominator_in_any_case():
    report = score(TWO_SPLITS, {"run": [said("7.json", 2)]}, split="hARD")
    assert (report.split, report.logs) == ("Hard", 1)
    assert values(report.runs[0])["step_accuracy"] == 1


def test_whole_ids_need_no_split():
    run = run_on(TWO_SPLITS, said("Easy/7", 1), said("Hard/7", 1))
    assert (run.logs, values(run)["step_accuracy"]) == (2, 0.5)


def test_a_prediction_for_another_split_is_not_taken_for_its_namesake():
    run = run_on(TWO_SPLITS, said("Easy/7", 2), split="Hard")
    assert (run.predicted, run.coverage.unknown_logs) == (0, ("Easy/7",))


def test_file_names_matched_across_splits_are_flagged_even_if_each_fits_one_log():
    gold = [log("Easy/1", references=[1]), log("Hard/2", references=[1])]
    run = run_on(gold, said("1.json", 1), said("Hard/2", 1))
    assert run.coverage.assumed_logs == ("Easy/1",)
    assert "--split" in run.mismatch
    assert run_on(gold, said("1.json", 1), split="Easy").mismatch is None


def test_an_unknown_split_is_refused_with_the_known_ones():
    with pytest.raises(ScoringError, match=r'no split "Medium".*"Easy", "Hard"'):
        score(TWO_SPLITS, {}, split="Medium")


def test_a_run_that_matches_no_log_is_flagged():
    run = run_on(TWO_SPLITS, said("8.json", 1), split="Easy")
    assert "None of this run's logs" in run.mismatch
    assert "no predictions" in run_on(TWO_SPLITS).mismatch


def test_a_run_that_is_mostly_for_other_logs_is_flagged():
    run = run_on(TWO_SPLITS, *(said(f"{number}.json", 1) for number in range(10)), split="Easy")
    assert "Only 1 of this run's 10 logs" in run.mismatch


def test_unnumbered_predictions_are_a_sample_each():
    run = run_on([log("a", references=[7])], said("a", 7), said("a", 7), said("a", 2))
    assert (values(run)["step_accuracy"], run.coverage.pooled_logs) == (1, 1)


def test_a_log_given_twice_counts_once():
    assert score([log("a", references=[1]), log("a", references=[1])], {}).logs == 1


GOLD = voted("a", marks=[[8]])


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ([], "no logs"),
        ([log("a")], "neither gold nor references"),
        ([GOLD, voted("a", marks=[[2]])], "a twice"),
        ([GOLD.model_copy(update={"steps": GOLD.steps[:3]})], "last step is 2"),
        ([GOLD.model_copy(update={"gold": GOLD.gold * 2})], "one step twice"),
    ],
)
def test_gold_that_would_give_a_wrong_number_is_refused(gold, message):
    with pytest.raises(ScoringError, match=message):
        score(gold, {})


def test_the_report_survives_strict_json_and_ignores_the_order_of_its_input():
    gold = [voted(str(n), marks=[[n % 9, 4], [4, n % 3]]) for n in range(30) if n % 9 != 4]
    run = [said(str(n), n % 7, n % 5, sample=sample) for n in range(25) for sample in range(n % 3)]
    report = score(gold, {"run": run})
    written = json.dumps(report.model_dump(mode="json"), allow_nan=False)
    assert ScoreReport.model_validate_json(written) == score(gold[::-1], {"run": run[::-1]})
