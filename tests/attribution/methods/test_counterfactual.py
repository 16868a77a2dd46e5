import time

import numpy as np
import pytest

from attribution import attribute, estimate, planted
from attribution.llm import Failure, Reply
from attribution.logs import Step
from attribution.methods import Settings
from attribution.methods.counterfactual import Counterfactual
from tests.attribution.methods.cases import Direct, log_of, sample, shown, steps_of

UNUSABLE = {"nothing": "useful"}


def suspect(step, confidence=0.5, reason="HINDSIGHT", quote="the timetable"):
    return {"step": step, "quote": quote, "reason": reason, "confidence": confidence}


def model_of(suspects, outcomes=None, actions=None, context=32_000):
    """`outcomes` are each step's imagined tries, in order. None is an unusable reply."""
    left = {step: list(each) for step, each in (outcomes or {}).items()}

    def reply(request):
        question = request.fenced("question")
        if "most" in question:
            named = suspects(shown(request)) if callable(suspects) else suspects
            return {"suspects": [suspect(e) if isinstance(e, int) else e for e in named]}
        step = question["step"]
        if "suspicion" in question:
            action = (actions or {}).get(step, f"Mend {step}.")
            return UNUSABLE if action is None else {"better_action": action}
        outcome = left[step].pop(0) if step in left else False
        return UNUSABLE if outcome is None else {"what_follows": "On.", "succeeds": outcome}

    return Direct(reply, context=context)


def diagnose(model, replay=None, log=None, control=True, **options):
    method, settings = Counterfactual(replay, control=control), Settings(options=options)
    return attribute(log or log_of(9), method, model, settings=settings)[0]


def checks(prediction):
    return [(s.step, s.check.standing, s.check.recoveries, s.check.tries) for s in prediction.steps]


def test_imagined_repairs_rank_by_recovery_rate_and_then_the_earlier_step():
    outcomes = {7: [True, False, True], 2: [False, False, True], 4: [True, True, False]}
    found = diagnose(model_of([7, 2, suspect(4, quote="never said")], outcomes))
    assert checks(found) == [(4, "imagined", 2, 3), (7, "imagined", 2, 3), (2, "imagined", 1, 3)]
    top = found.steps[0]
    assert (top.agent, top.ideal_action, top.confidence) == ("Agent1", "Mend 4.", 2 / 3)
    assert "Nothing was run" in top.check.text
    assert [step.quotations[0].found for step in found.steps] == [False, True, True]
    assert (found.usage.calls, found.origin.settings["outcomes"]) == (13, "imagined")


def test_imagining_sees_no_later_step_no_answer_and_no_hindsight():
    model = model_of([3])
    diagnose(model, log=log_of(9, name="LOG-ID", final_answer="TEAM-ANSWER"))
    seeking, acting, *imagining = model.requests
    assert "TEAM-ANSWER" in str(seeking.body)
    assert len(imagining) == 3
    for request in (acting, *imagining):
        assert shown(request) == [0, 1, 2, 3]
        assert "TEAM-ANSWER" not in str(request.body)
    assert all(each.fenced("question") == {"step": 3, "action": "Mend 3."} for each in imagining)
    assert not any("LOG-ID" in str(request.body) for request in model.requests)


def test_candidates_are_bounded_distinct_and_in_the_log():
    named = [suspect(1, 0.1), suspect(99, 1), suspect(5, 0.9), suspect(5, 0.2), suspect(3, 0.6)]
    found = diagnose(model_of(named), candidates=2)
    assert steps_of(found) == [3, 5]
    for words in ("not shown", "likeliest 2", "No repair recovered"):
        assert words in " ".join(found.notes)
    nothing = diagnose(model_of([]))
    assert (nothing.steps, nothing.failure, nothing.usage.calls) == ((), None, 1)


def test_an_unusable_reply_is_no_failed_try():
    outcomes = {1: [False] * 3, 2: [None] * 3, 6: [True, None, True]}
    model = model_of([1, 2, 3, 4, 6], outcomes, {3: None, 4: " "})
    found = diagnose(model, candidates=5)
    untried = [(step, "unverified", None, None) for step in (2, 3, 4)]
    assert checks(found) == [(6, "imagined", 2, 2), *untried, (1, "imagined", 0, 3)]
    assert "1 of 3 tries gave no outcome" in found.steps[0].check.text


@pytest.mark.parametrize("script", [{"outcomes": {1: [None] * 3}}, {"actions": {1: None}}])
def test_a_sample_fails_when_a_whole_stage_is_unusable(script):
    found = diagnose(model_of([1], **script))
    assert (found.failure, found.steps) == ("invalid", ())


@pytest.mark.parametrize("asking", ['"step":4,"suspicion"', '"step":4,"action"'])
def test_a_recalled_server_error_fails_the_sample_as_it_did_when_met(asking):
    model = model_of([1, 4])
    ask = model.ask
    model.ask = lambda asked: Reply(Failure.REJECTED) if asking in asked.material else ask(asked)
    assert sample("counterfactual", log_of(9), model).failure == "rejected"


def test_real_replay_finds_each_planted_cause_behind_the_loud_last_error():
    for log in planted.logs(seed=5):
        cause = log.references[0]
        errors = [number for number, step in enumerate(log.steps) if step.failed]
        named = [suspect(errors[-1], 0.9), suspect(1, 0.5), suspect(cause.step, 0.1)]
        actions = {each["step"]: cause.ideal_action for each in named}
        found = diagnose(model_of(named, actions=actions), planted.replay, log)
        assert checks(found)[0] == (cause.step, "replayed", 3, 3)
        assert [step.check.recoveries for step in found.steps[1:]] == [0, 0]
        assert "Unrepaired from step 1, it succeeded in 0 of 3" in found.steps[0].check.text
        assert (found.usage.calls, found.origin.settings["outcomes"]) == (4, "replayed")


def test_a_replay_is_told_the_run_the_step_the_action_and_the_try():
    asked = []
    diagnose(model_of([4]), lambda repair: bool(asked.append(repair)), tries=2)
    assert [(each.log, each.step, each.action, each.attempt) for each in asked] == [
        ("trip", 4, action, attempt) for action in (None, "Mend 4.") for attempt in (0, 1)
    ]
    diagnose(model_of([4]), lambda repair: bool(asked.append(repair)), control=False, tries=1)
    assert [each.action for each in asked[4:]] == ["Mend 4."]


@pytest.mark.parametrize("nonsense", [None, "False", 1, 0.0, OSError("down"), SystemExit(2)])
def test_a_broken_replay_is_reported_and_counts_neither_way(nonsense):
    def replay(repair):
        if (repair.step, repair.attempt) == (5, 0):
            return np.True_
        if isinstance(nonsense, BaseException):
            raise nonsense
        return nonsense

    found = diagnose(model_of([2, 5]), replay)
    assert checks(found) == [(5, "replayed", 1, 1), (2, "unverified", None, None)]
    assert "the replay r" in found.steps[1].check.text
    assert "could not be tried" in found.steps[0].check.text
    assert "No repair could be tried" in diagnose(model_of([2]), replay).notes[-1]


def test_a_system_that_recovers_unrepaired_is_called_out():
    found = diagnose(model_of([2]), lambda repair: repair.attempt > 0)
    assert "succeeded in 2 of 3 with no repair" in found.notes[0]


def test_replays_take_turns():
    inside, crowds = [], []

    def replay(repair):
        inside.append(repair)
        time.sleep(0.002)
        crowds.append(len(inside))
        inside.pop()
        return False

    logs = [log_of(4, name=f"trip{n}") for n in range(6)]
    attribute(logs, Counterfactual(replay), model_of([1]), parallel=6)
    assert crowds == [1] * 36


@pytest.mark.parametrize("replay", [None, lambda repair: True])
def test_a_long_log_and_long_replies_fit_a_small_context_and_the_estimate(replay):
    steps = [Step(agent="Agent", content=f"{n} " + "word 語 " * 400) for n in range(130)]
    log, wordy = log_of(1).model_copy(update={"steps": tuple(steps)}), "語<" * 3000
    model = model_of(
        lambda window: [suspect(window[-1], window[-1] / 130, wordy)],
        actions=dict.fromkeys(range(130), wordy),
        context=4096,
    )
    found, bound = diagnose(model, replay, log), estimate(log, Counterfactual(replay), model)
    assert 129 in steps_of(found)
    assert [step.check.tries for step in found.steps] == [3, 3, 3]
    assert found.usage.calls == bound.most_calls
    assert found.usage.input_tokens <= bound.most_input_tokens


def test_imagined_tries_at_temperature_zero_draw_a_warning():
    cold = Settings(temperature=0)
    assert Counterfactual().cautions(cold, 1)
    assert not Counterfactual(planted.replay).cautions(cold, 1)
