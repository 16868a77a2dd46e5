import json

import pytest

from attribution.labels import GoldLog, GoldStep
from attribution.llm import Budget
from attribution.llm.allowance import Allowance
from attribution.logs import Reference
from attribution.methods import Settings
from attribution.methods.agentlocate import teaching, trained
from attribution.methods.agentlocate.examples import examples
from attribution.methods.agentlocate.lessons import from_vote
from attribution.methods.agentlocate.splitting import keys_of_tasks, split
from attribution.methods.agentlocate.training import TrainingOptions, train
from attribution.methods.blinding import blind
from attribution.tasks import task_keys
from tests.attribution.methods.agentlocate.scripts import locate, panel, says
from tests.attribution.methods.cases import log_of

LOGS = [log_of(4, f"log-{n}", task=f"Task {n // 2}") for n in range(20)]


def released(name, partition, gold=(), **fields):
    log = log_of(6, name, **fields)
    return GoldLog(**dict(log), partition=partition, annotators=["a", "b"], gold=gold)


def ids(logs):
    return [log.id for log in logs]


def examples_of(log, lesson, mode, context=4096, length=lambda example: 0):
    return examples(blind(log, Settings()), lesson, mode, Budget(context), length)


@pytest.mark.parametrize("seed", range(5))
def test_a_task_is_on_one_side_whatever_the_order(seed):
    parts = split(LOGS, 20, seed)
    assert (len(parts.train), len(parts.test)) == (16, 4)
    assert not {log.task for log in parts.train} & {log.task for log in parts.test}
    assert ids(split(LOGS[::-1], 20, seed).test) == ids(parts.test)[::-1]


def test_a_releases_partitions_stand_and_a_shared_task_is_not_trained_on():
    logs = [
        released("kept", "train", task="A"),
        released("same text", "train", task="b ", task_id="7"),
        released("by a third", "train", task="C", task_id="7"),
        released("test", "test", task="B"),
        released("dev", "dev", task="D"),
    ]
    parts = split(logs, 90, 0)
    assert (ids(parts.train), ids(parts.test)) == (["kept"], ["test"])
    assert list(parts.left_out) == ["same text", "by a third", "dev"]


def test_the_keys_of_a_trained_task_include_its_siblings():
    logs = [log_of(1, "a", task="A", task_id="1"), log_of(1, "b", task="B", task_id="1"), LOGS[0]]
    assert set(keys_of_tasks(logs, {"a"})) == task_keys(logs[0]) | task_keys(logs[1])


@pytest.mark.parametrize("mode", ["all-at-once", "step-by-step"])
@pytest.mark.parametrize("steps", [8, 70])
def test_an_example_has_the_very_prompt_of_inference(mode, steps):
    log = log_of(steps, text="Looked at the timetable. " * 30)
    lesson = from_vote(locate(log, panel(says(5, reason="FEEDBACK"))))
    model = panel(says(5), context=4096)
    locate(log, model, judge=mode, evaluators=False)
    made = examples_of(log, lesson, mode)
    assert "FEEDBACK" in made[-1].target
    for each in made:
        prompt = f"{each.question.system_prompt}\n{each.question.material}"
        assert prompt in [request.prompt for request in model.requests]
        each.question.shape.model_validate_json(each.target)


def test_a_target_is_made_of_the_hypothesis_the_feedback_and_the_vote():
    log = log_of(9)
    lesson = from_vote(locate(log, panel(says(1), says(7, 0.9), says(7, 0.6), says(2, 0.3))))
    [whole] = examples_of(log, lesson, "all-at-once")
    assert json.loads(whole.target) == {
        "reason": "Step 1 may look at fault, but is not decisive. Fault in 7.",
        "step": 7,
        "agent": "Agent1",
        "ideal_action": "Mend 7.",
        "confidence": 0.5,
    }
    taught = {
        json.loads(each.question.material.splitlines()[-2])["step"]: json.loads(each.target)
        for each in examples_of(log, lesson, "step-by-step")
    }
    assert [verdict["decisive"] for verdict in taught.values()] == [False, False, True]
    assert (1 in taught, 2 in taught, max(taught)) == (True, False, 7)


def test_the_log_is_shortened_and_never_the_target():
    def length(example):
        return example.question.estimate_tokens() + len(example.target)

    log = log_of(4, text="Looked at the timetable. " * 300)
    lesson = from_vote(locate(log, panel(says(1, reason="x" * 2500))))
    [fitted] = examples_of(log, lesson, "all-at-once", length=length)
    [loose] = examples_of(log, lesson, "all-at-once")
    assert (fitted.target, length(fitted) <= 4096 < length(loose)) == (loose.target, True)
    assert examples_of(log, lesson, "all-at-once", 2048, length) == []


def test_gold_teaches_its_earliest_target_and_references_do_too():
    gold = [
        GoldStep(step=n, agent="Agent1", votes=votes, consensus=votes / 4, rank=1, reason=f"G{n}")
        for n, votes in [(4, 3), (5, 3), (0, 1)]
    ]
    referred = log_of(4, references=[Reference(step=2, agent="agent0", reason="R")])
    logs = [released("gold", None, gold), referred, released("clean", None), LOGS[0]]
    usable, left_out = teaching.usable(logs, TrainingOptions(labels="gold"))
    assert left_out == {"clean": "nobody marked a step", "log-0": "no reference"}
    assert [
        (each.step, each.agent, each.reason, each.confidence, each.doubtful)
        for _, each in teaching.by_gold(usable).lessons
    ] == [(4, "Agent1", "G4", 0.75, (0, 4, 5)), (2, "Agent0", "R", 1, (2,))]


def test_a_vote_that_meets_its_budget_tunes_nothing_and_resumes(tmp_path):
    def vote(calls):
        rest = Settings(), tmp_path / "replies", Allowance(budget_calls=calls), lambda text: None
        return teaching.by_vote(LOGS[:3], panel(says(1)), TrainingOptions(), *rest)

    with pytest.raises(ValueError, match=r"budget of 6 calls .* nothing was tuned"):
        vote(6)
    taught = vote(6)
    assert (len(taught.lessons), taught.reused, taught.usage.calls) == (3, 6, 12)


def test_an_unverified_hypothesis_teaches_nothing():
    assert from_vote(locate(LOGS[0], panel(says(1), *[says(99)] * 3))) is None


@pytest.mark.parametrize(
    ("logs", "given", "message"),
    [
        ([], {}, "no logs"),
        (LOGS[:2], {}, "all of one task"),
        ([LOGS[0], log_of(2, "log-0")], {}, "Several logs have the id"),
        (LOGS, {"options": {"rnak": 3}}, "no option 'rnak'"),
        (LOGS, {"options": {"rank": 0}}, "option 'rank'"),
        (LOGS, {"options": {"labels": "gold"}}, "16 logs: no reference"),
        (LOGS, {"options": {"labels": "gold"}, "model": panel(says(0))}, "asks no model"),
        ([released("t", "test")], {}, "Every log is in the test partition"),
        (LOGS, {}, r"pip install '\.\[lora\]'"),
    ],
)
def test_bad_input_is_refused_before_any_work(logs, given, message, tmp_path, monkeypatch):
    monkeypatch.setattr(trained, "find_spec", lambda name: None)
    with pytest.raises(ValueError, match=message):
        train(logs, tmp_path / "out", **given)
    assert list(tmp_path.iterdir()) == []
