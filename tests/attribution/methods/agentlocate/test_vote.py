import pytest

from attribution.llm import Failure, Reply
from attribution.logs import Log, Step
from attribution.methods import Settings, estimate_sample
from attribution.methods.agentlocate import AgentLocate
from tests.attribution.methods.agentlocate.scripts import locate, panel, role, says
from tests.attribution.methods.cases import log_of, shown, steps_of

LOG = log_of(8)


def standings(prediction):
    return [entry.check.standing for entry in prediction.steps]


def test_the_evaluators_overrule_a_judge_that_blames_the_loud_symptom():
    texts = ["The user wants Saturday.", "I will look up Sunday.", "FATAL: no ferry on Sunday."]
    log = Log(
        id="x", task="t", steps=[Step(agent=f"Agent{n}", content=t) for n, t in enumerate(texts)]
    )
    quoting = says(1, 0.6, quote="look up SUNDAY", reason="The day changed.")
    prediction = locate(log, panel(says(2, 0.99), says(1, 0.3), says(2, 0.6), quoting))
    root, symptom = prediction.steps
    assert (root.step, root.agent, root.confidence) == (1, "Agent1", 0.3)
    assert (root.reason, root.ideal_action) == ("The day changed.", "Mend 1.")
    assert [(each.step, each.found) for each in root.quotations] == [(1, True)]
    assert (symptom.step, standings(prediction)) == (2, ["verified", "unverified"])
    assert [(each.voter, each.step, bool(each.uncounted)) for each in prediction.ballots] == [
        ("judge", 2, True),
        ("neutral", 1, False),
        ("terse", 2, False),
        ("quote-first", 1, False),
    ]


@pytest.mark.parametrize(
    ("judge", "votes", "order"),
    [
        pytest.param(0, [(1, 0.3), (1, 0.3), (5, 0.9)], [5, 1, 0], id="confidence over heads"),
        pytest.param(2, [(5, 0.1), (5, 0.7), (2, 0.8)], [5, 2], id="a tie to more voters"),
        pytest.param(6, [(1, 0.5), (6, 0.5), (3, 0.5)], [6, 1, 3], id="then to the judge"),
        pytest.param(7, [(4, 0.5), (6, 0.5), (3, 0.5)], [3, 4, 6, 7], id="then to the earlier"),
    ],
)
def test_the_order_of_the_vote(judge, votes, order):
    assert steps_of(locate(LOG, panel(says(judge), *(says(*vote) for vote in votes)))) == order


@pytest.mark.parametrize(
    ("name", "order"), [("agent1 (thought)", [4, 2]), ("Nobody", [4, 2]), ("Agent0", [2, 4])]
)
def test_only_another_real_agent_makes_another_location(name, order):
    model = panel(says(4), says(4, 0.4), says(4, 0.4, agent=name), says(2, 0.7))
    assert steps_of(locate(LOG, model)) == order


def test_a_lone_voter_verifies_only_what_the_judge_said_too():
    bad = {"nonsense": 1}
    assert standings(locate(LOG, panel(says(3), says(3), bad, bad))) == ["verified"]
    overruled = locate(LOG, panel(says(3, 0.9), says(1, 0.2), bad, bad))
    assert standings(overruled) == ["unverified"] * 2
    assert [entry.confidence for entry in overruled.steps] == [0.2, 0]


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ({"step": "soon"}, "not JSON of the required shape"),
        (says(8, 1), "no step 8"),
        (says(-1, 1), "no step -1"),
        (says(5, 7), "outside 0 to 1"),
        (says(5, 0), "no confidence"),
        (says(5, 1, quote="Words that nobody wrote"), "in no step"),
        (says(5, 1, quote=""), "in no step"),
    ],
)
def test_a_flawed_ballot_is_kept_and_not_counted(reply, why):
    prediction = locate(LOG, panel(says(2, 0.1), quoting=reply))
    assert (prediction.failure, steps_of(prediction)) == (None, [2])
    assert why in prediction.ballots[-1].uncounted


def test_a_quotation_is_shown_at_the_step_that_has_it():
    [entry] = locate(LOG, panel(says(2, quote="the timetable. (6)"))).steps
    assert [(each.step, each.found) for each in entry.quotations] == [(6, True)]


def test_with_no_valid_vote_the_judges_choice_stands_unverified():
    prediction = locate(LOG, panel(says(3, 0.7), says(99), {"step": None}, says(1, quote="Never")))
    [entry] = prediction.steps
    assert (entry.step, entry.confidence, entry.check.standing) == (3, 0.7, "unverified")
    assert [bool(each.uncounted) for each in prediction.ballots] == [True] * 4


def test_an_unusable_judge_fails_the_sample():
    prediction = locate(LOG, panel({"step": None}))
    assert (prediction.failure, prediction.usage.calls) == ("invalid", 1)


def test_a_stored_server_error_fails_the_sample_as_it_did_when_it_was_met():
    model = panel(says(3))
    ask = model.ask
    model.ask = lambda asked: (
        Reply(Failure.REJECTED) if "Be terse" in asked.instructions else ask(asked)
    )
    prediction = locate(LOG, model)
    assert (prediction.failure, len(prediction.ballots)) == ("rejected", 2)


def test_an_evaluator_sees_the_hypothesis_and_no_other_answer():
    model = panel(*(says(n, reason=f"SECRET-{n}") for n in range(4)))
    locate(LOG, model)
    assert [role(each) for each in model.requests] == ["judge", "neutral", "terse", "quoting"]
    for request in model.requests[1:]:
        assert request.fenced("hypothesis") == {"step": 0, "agent": "Agent0", "reason": "SECRET-0"}
        assert request.prompt.count("SECRET") == 1


def test_the_judge_alone():
    prediction = locate(LOG, panel(says(3), says(1)), evaluators=False)
    assert (steps_of(prediction), standings(prediction)) == ([3], ["unverified"])
    assert prediction.usage.calls == 1


def test_a_stepwise_judge_stops_and_the_evaluators_read_on():
    model = panel(says(2))
    assert steps_of(locate(LOG, model, judge="step-by-step")) == [2]
    assert [shown(each)[-1] for each in model.requests] == [0, 1, 2, 7, 7, 7]


@pytest.mark.parametrize(("vote", "steps"), [(says(4), [4]), (says(99), [])])
def test_the_evaluators_are_asked_when_a_stepwise_judge_finds_nothing(vote, steps):
    model = panel(says(99), vote, vote, vote)
    prediction = locate(LOG, model, judge="step-by-step")
    assert (prediction.failure, steps_of(prediction)) == (None, steps)
    assert "<hypothesis>\nnull\n" in model.requests[-1].prompt


@pytest.mark.parametrize("evaluators", [True, False])
@pytest.mark.parametrize("judge", ["all-at-once", "step-by-step"])
@pytest.mark.parametrize("steps", [3, 40])
def test_long_logs_and_hypotheses_fit_4096_tokens_and_the_estimate(judge, evaluators, steps):
    def last(request):
        step = steps - 1 if request.fenced("question") else shown(request)[-1]
        return says(step, reason="渡<" * 3000, agent="\x01" * 3000, quote="many rows")

    log, options = log_of(steps, text="It has many rows. " * (900 // steps)), {"judge": judge}
    options["evaluators"] = evaluators
    model = panel(last, context=4096)
    estimate = estimate_sample(AgentLocate(), log, model, Settings(options=options))
    prediction = locate(log, model, **options)
    assert steps_of(prediction) == [steps - 1]
    assert [each.uncounted for each in prediction.ballots[1:]] == [""] * 3 * evaluators
    assert 0 < prediction.usage.calls <= estimate.most_calls
    assert prediction.usage.input_tokens <= estimate.most_input_tokens
