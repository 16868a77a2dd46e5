from dataclasses import replace

import pytest
from pydantic import BaseModel

from attribution import attribute
from attribution.labels import PredictedStep
from attribution.methods import METHODS, Estimate, Method, Settings
from attribution.methods.settings import MP_BENCH_CATEGORIES, Options
from tests.attribution.methods.cases import (
    ASKING,
    ONE_STAGE,
    Direct,
    fault,
    log_of,
    sample,
    shown,
    steps_of,
)
from tests.scripted_model import Say, blaming

UNUSABLE = {
    "refused": Say("I cannot help with that.", stop="refusal"),
    "cut": Say('{"reason": "It was', stop="length"),
    "invalid": Say('{"reason": }'),
    "prose": Say("No. It is in the earlier half."),
    "empty": Say(None),
}


@pytest.mark.parametrize("method", ONE_STAGE)
def test_a_method_finds_the_step_and_says_how_it_was_made(method, server, model):
    server.default = blaming(4)
    prediction = sample(method, log_of(7), model)
    [entry] = prediction.steps
    assert (entry.step, entry.agent, entry.confidence) == (4, "Agent1", 0.8)
    assert (entry.reason, entry.ideal_action) == (
        "It misread the timetable.",
        "Read the right column.",
    )
    origin = prediction.origin
    assert (origin.method, origin.model, origin.saw_expected_answer) == (method, model.name, False)
    assert origin.prompt_version == METHODS[method].prompt_version != ""
    assert (prediction.usage.calls, prediction.notes) == (len(server.requests), ())
    assert not any("temperature" in request.body for request in server.requests)


def test_a_temperature_is_sent_and_recorded_when_set(server, model):
    server.default = blaming(0)
    prediction = sample("all-at-once", log_of(2), model, temperature=0.3)
    assert (
        server.requests[0].body["temperature"] == prediction.origin.settings["temperature"] == 0.3
    )


@pytest.mark.parametrize("kind", UNUSABLE)
@pytest.mark.parametrize("method", ASKING)
def test_an_unusable_reply_fails_the_sample_and_is_never_an_answer(method, kind, server, model):
    server.queue(UNUSABLE[kind])
    server.default = blaming(1)
    prediction = sample(method, log_of(4), model)
    assert (prediction.failure, prediction.steps, len(server.requests)) == (kind, (), 1)
    assert prediction.usage.calls == 1


@pytest.mark.parametrize("method", ["step-by-step", "binary-search"])
def test_a_sample_that_fails_halfway_keeps_its_evidence(method):
    prediction = sample(method, log_of(8), Direct(blaming(6), {"half": "middle"}))
    assert (prediction.failure, prediction.steps, len(prediction.evidence)) == ("invalid", (), 1)


@pytest.mark.parametrize("method", ONE_STAGE)
def test_a_log_of_one_step_takes_one_call(method):
    prediction = sample(method, log_of(1), Direct(blaming(0)))
    assert (steps_of(prediction), prediction.usage.calls) == ([0], 1)
    assert any("chose nothing" in note for note in prediction.notes) == (method == "binary-search")


def test_sampling_keeps_the_models_order_and_each_step_once():
    faults = [fault(3), fault(99), fault(1, category=" system error"), fault(3, reason="Again.")]
    prediction = sample("sampling", log_of(5), Direct({"failures": faults}))
    assert steps_of(prediction) == [3, 99, 1]
    assert (prediction.steps[0].reason, prediction.steps[2].category) == (
        "Wrong day.",
        "System Error",
    )


def test_sampling_may_find_nothing():
    prediction = sample("sampling", log_of(5), Direct({"failures": []}))
    assert (prediction.steps, prediction.failure) == ((), None)


@pytest.mark.parametrize("categories", [(), ("Slip", "Lapse")])
def test_sampling_offers_the_chosen_categories_and_keeps_no_other(categories):
    model = Direct({"failures": [fault(0, category="Gremlins", confidence=85)]})
    prediction = sample("sampling", log_of(2), model, categories=categories)
    offered = model.requests[0].schema["properties"]["failures"]["items"]["properties"]["category"]
    assert tuple(offered["enum"]) == (categories or MP_BENCH_CATEGORIES)
    assert (prediction.steps[0].category, prediction.steps[0].confidence) == ("", None)
    assert len(prediction.notes) == 2


@pytest.mark.parametrize("step", [True, 1.5, "one", None, 10**30])
def test_a_step_that_is_no_number_is_invalid(step):
    assert sample("all-at-once", log_of(3), Direct(fault(step))).failure == "invalid"


def test_step_by_step_reveals_nothing_of_what_comes_later():
    model = Direct(blaming(2))
    prediction = sample("step-by-step", log_of(6, final_answer="THE-END"), model)
    assert [shown(request) for request in model.requests] == [[0], [0, 1], [0, 1, 2]]
    assert not any("THE-END" in request.prompt for request in model.requests)
    assert [each.stage for each in prediction.evidence] == ["passed", "passed", "decisive"]


def test_step_by_step_that_never_says_yes_blames_nothing():
    prediction = sample("step-by-step", log_of(4), Direct(blaming(99)))
    assert (prediction.steps, prediction.failure, prediction.usage.calls) == ((), None, 4)
    assert "none decisive" in prediction.notes[0]


@pytest.mark.parametrize("length", range(1, 10))
def test_binary_search_can_reach_every_step(length):
    for step in range(length):
        assert steps_of(sample("binary-search", log_of(length), Direct(blaming(step)))) == [step]


def test_binary_search_shows_each_range_and_then_explains():
    model = Direct(blaming(3))
    prediction = sample("binary-search", log_of(5), model)
    assert [shown(request) for request in model.requests] == [[0, 1, 2, 3, 4], [3, 4], [0, 1, 2, 3]]
    assert [each.steps for each in prediction.evidence] == [(3, 4), (3, 3)]


@pytest.mark.parametrize("blank", ["reason", "ideal_action"])
def test_binary_search_does_not_end_without_its_explanation(blank):
    model = Direct(blaming(0, **{blank: " "}))
    assert sample("binary-search", log_of(2), model).failure == "invalid"


def test_the_prompt_version_follows_the_text_and_the_shape():
    class Other(BaseModel):
        step: int

    method = type(METHODS["all-at-once"])()
    [prompt], versions = method.prompts, {method.prompt_version}
    for changed in (replace(prompt, instructions="Guess."), replace(prompt, shape=Other)):
        method.prompts = (changed,)
        versions.add(method.prompt_version)
    assert len(versions) == 3


class Last(Method):
    class Own(Options):
        back: int = 0

    name, summary, needs_model, options = "last", "Counts from the end.", False, Own

    def diagnose(self, inquiry):
        step = inquiry.steps[-1] - self.Own(**inquiry.settings.options).back
        inquiry.found("count", (step,), "Counted.")
        return [PredictedStep(step=step)]

    def estimate(self, inquiry):
        return Estimate()


def test_a_method_may_need_no_model_and_have_options_of_its_own():
    [plain] = attribute(log_of(5), Last())
    [earlier] = attribute(log_of(5), Last(), settings=Settings(options={"back": 2}))
    assert (steps_of(plain), steps_of(earlier), earlier.evidence[0].stage) == ([4], [2], "count")
    assert (plain.origin.settings["options"], plain.usage.calls) == ({"back": 0}, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"bak": 1}, "last has no option 'bak'"), ({"back": "far"}, "option 'back' of last")],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        attribute(log_of(5), Last(), settings=Settings(options=options))
