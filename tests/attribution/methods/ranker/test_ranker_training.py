import sys

import numpy as np
import pytest
from click.testing import CliRunner

from attribution import score
from attribution.labels import GoldLog, GoldStep, Perspective
from attribution.logs import Reference
from attribution.methods import Settings
from attribution.methods.blinding import blind
from attribution.methods.ranker import Ranker, learners, training
from attribution.methods.ranker.features import table_of
from attribution.methods.ranker.method import ENTANGLED, HELD_OUT
from attribution.methods.ranker.training import fit, train
from attribution.tasks import task_keys
from benchmarks import ranker as benchmark
from tests.attribution.methods.ranker.cases import QUICK, predict, voyage, voyages, weights
from tests.attribution.methods.ranker.test_ranker_picks import FARE


def blaming(log, step):
    return log.model_copy(update={"references": (Reference(step=step % len(log.steps)),)})


def fold_of(log, trained):
    (fold,) = {trained.folds[key] for key in task_keys(log)}
    return fold


def test_it_learns_what_holds_on_new_tasks():
    for log in map(voyage, range(100, 110)):
        prediction = predict(log)
        assert prediction.steps[0].step == log.references[0].step
        assert prediction.steps[0].confidence > 0.6
        assert all(later.confidence < 0.2 for later in prediction.steps[1:])
        assert "phrases of assuming" in prediction.steps[0].reason
        assert prediction.notes == ()


def test_a_tasks_labels_cannot_change_its_prediction_but_do_change_others():
    logs = voyages()
    changed = fit([blaming(logs[0], logs[0].references[0].step + 1), *logs[1:]], QUICK)
    for log in logs:
        together = fold_of(log, weights()) == fold_of(logs[0], weights())
        assert (predict(log, changed).steps == predict(log).steps) == together
        assert predict(log).notes == (HELD_OUT,)
    assert predict(voyage(100), changed).steps != predict(voyage(100)).steps


@pytest.mark.parametrize("same", [{"task_id": "t3"}, {"task": " BOOK  trip 3."}])
def test_another_run_of_a_training_task_is_held_out_too(same):
    assert predict(voyage(100, **same)).notes == (HELD_OUT,)
    assert (
        predict(voyage(100, **same)).steps
        == predict(voyage(100, task_id="t3", task="Book trip 3.")).steps
        != predict(voyage(100)).steps
    )


def test_a_log_that_joins_two_folds_is_ranked_only_after_training_with_it():
    logs = voyages()
    other = next(log for log in logs if fold_of(log, weights()) != fold_of(logs[0], weights()))
    link = voyage(100, task_id=logs[0].task_id, task=other.task, references=())
    assert (predict(link).steps, predict(link).notes) == ((), (ENTANGLED,))
    again = fit([*logs, link], QUICK)
    assert fold_of(link, again) == fold_of(logs[0], again) == fold_of(other, again)
    assert again.report.lines()[:2] == [
        "Learned from the references of 30 logs, of 29 tasks.",
        "Left out 1 log: no reference.",
    ]


def test_labels_without_a_pattern_give_low_confidence_and_a_true_report():
    random = np.random.default_rng(0)
    logs = [blaming(log, int(random.integers(1000))) for log in voyages(60)]
    trained = fit(logs, QUICK)
    predictions = [predict(log, trained) for log in logs]
    scored = score(logs, {"run": predictions}).runs[0]
    assert trained.report.overall.step_accuracy == pytest.approx(
        scored.metrics["step_accuracy"].value
    )
    assert trained.report.overall.step_accuracy < 0.35
    assert np.mean([each.steps[0].confidence for each in predictions]) < 0.3


def test_it_says_when_a_constant_guess_is_as_good():
    lines = fit([blaming(log, 2) for log in voyages(10)], QUICK).report.lines()
    assert lines[1].endswith("The best constant guess, step 2, gets 100.0%.")
    assert lines[2].startswith("It does not beat the constant guess.")


def test_a_decisive_mark_outweighs_more_votes():
    def gold(log):
        fault, view = log.references[0].step, Perspective(annotator="a", decisive=True)
        steps = [
            GoldStep(step=(fault + 2) % len(log.steps), agent="", votes=2, consensus=1, rank=1),
            GoldStep(step=fault, agent="", votes=1, consensus=0.5, rank=2, perspectives=[view]),
        ]
        return GoldLog(**dict(blaming(log, 0)), annotators=("a", "b"), gold=steps)

    report = fit([gold(log) for log in voyages()], QUICK).report
    assert report.gold == "votes"
    assert report.overall.step_accuracy > 0.9


def test_the_seed_decides_the_weights_and_the_order_does_not(tmp_path):
    said = []
    report = train(voyages()[::-1], tmp_path / "out", options=QUICK, progress=said.append)
    assert report == weights().report
    assert said[0] == "Reading 30 logs"
    assert Ranker().with_weights(tmp_path / "out").equipment == Ranker(weights()).equipment
    assert fit(voyages(), QUICK | {"seed": 1}).folds != weights().folds


def test_logs_of_one_step_can_be_learned_from():
    logs = [
        blaming(voyage(n).model_copy(update={"steps": voyage(n).steps[:1]}), 0) for n in range(10)
    ]
    assert [each.step for each in predict(logs[0], fit(logs, QUICK)).steps] == [0]


@pytest.mark.parametrize(
    ("logs", "options", "message"),
    [
        ([], {}, "nothing to learn from"),
        ([voyage(n, references=()) for n in range(12)], {}, "nothing to learn from"),
        (voyages(9), {}, "at least 10 different tasks.*These have 9"),
        ([voyage(n, task="One task.") for n in range(12)], {}, "These have 1"),
        (voyages(), {"depth": 1}, "no option 'depth'"),
        (voyages(), {"trees": 0}, "option 'trees'"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, logs, options, message):
    with pytest.raises(ValueError, match=message):
        train(logs, tmp_path / "out", options=options)
    assert list(tmp_path.iterdir()) == []


def test_only_training_needs_scikit_learn(monkeypatch):
    expected = predict(voyage(100)).steps
    for name in [name for name in sys.modules if name.startswith(("sklearn", "scipy"))]:
        monkeypatch.setitem(sys.modules, name, None)
    assert predict(voyage(100)).steps == expected
    with pytest.raises(ValueError, match=r"pip install '\.\[learn\]'"):
        training.fit(voyages())


@pytest.mark.parametrize("most_rows", [10_000, 100])
def test_stored_trees_give_what_scikit_learn_gives(monkeypatch, most_rows):
    monkeypatch.setattr(learners, "_ROWS", most_rows)
    table = np.vstack([table_of(blind(log, Settings())) for log in voyages(40)])[:250]
    blame = (np.arange(250) % 10 == 3).astype(float)
    model = learners.grow(learners.Lists(table, blame, [10] * 25), 1 - blame, 10, 0)
    rows = np.tile(table, (5, 1))
    assert learners.as_forest(model).values(rows) == pytest.approx(
        model.predict_proba(rows)[:, 1], abs=1e-6
    )


def test_the_benchmark_reports_folds_and_transfer(tmp_path, monkeypatch):
    monkeypatch.setattr(benchmark, "PLANTED_EACH", 1)
    logs = [voyage(n, split="one") for n in range(12)]
    logs += [voyage(20 + n, split="two", task_id=f"t{10 + n}") for n in range(5)]
    (path := tmp_path / "logs.jsonl").write_text("\n".join(log.model_dump_json() for log in logs))
    (other := tmp_path / "other.json").write_text(FARE.model_dump_json())
    options = ["--seed", "7", "--trees", "2", "--other", str(other)]
    result = CliRunner().invoke(benchmark.main, [str(path), *options])
    assert result.exit_code == 0, result.output
    assert "Five folds by task: 'one' (12 logs)\n  step accuracy" in result.output
    assert (
        "Trained on 'one', tested on the others' unshared tasks, first seed (3 logs)"
        in result.output
    )
    assert "planted faults (4 logs)" in result.output
    assert "other logs (1 logs)\n  logs given no confidence              1.000" in result.output
