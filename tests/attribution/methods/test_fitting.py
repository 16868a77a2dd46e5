import pytest

from attribution import load_logs
from attribution.logs import Agent, Log, Step
from attribution.methods import METHODS, Settings, estimate_sample, excerpts, transcript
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
from tests.real_data import REAL_DATA, needs_real_data
from tests.scripted_model import blaming

LONG = log_of(90, text="The timetable has many rows. " * 20)

AWKWARD = {
    "many steps": LONG,
    "huge steps": log_of(12, text="x" * 200_000),
    "huge task": log_of(12, task="Find the ferry. " * 9000, final_answer="7:40 " * 9000),
    "chinese": log_of(40, text="渡轮几点开？" * 200),
    "escapes": log_of(20, text='<"\x01' * 500),
    "a crowd": log_of(
        12, agents=[Agent(name=f"A{n}", instructions="Help. " * 99) for n in range(500)]
    ),
}


def within_estimate(method, log, step, context=4096):
    model = Direct(blaming(step), context=context)
    estimate = estimate_sample(METHODS[method], log, model, Settings())
    assert model.requests == []
    prediction = sample(method, log, model)
    assert (prediction.failure, steps_of(prediction)) == (None, [step])
    assert prediction.usage.calls <= estimate.most_calls
    assert prediction.usage.input_tokens <= estimate.most_input_tokens
    return prediction


@pytest.mark.parametrize("method", ASKING)
@pytest.mark.parametrize("kind", AWKWARD)
def test_an_awkward_log_fits_a_small_context_and_the_prediction_says_so(method, kind):
    log = AWKWARD[kind]
    assert within_estimate(method, log, len(log.steps) - 1).notes


@needs_real_data
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("method", ASKING)
def test_the_longest_real_logs_fit_4096_tokens(method):
    logs = load_logs(REAL_DATA / "who-and-when" / "Hand-Crafted")
    longest = max(logs, key=lambda log: len(log.steps))
    widest = max(logs, key=lambda log: max(len(step.content) for step in log.steps))
    assert (len(longest.steps), max(len(step.content) for step in widest.steps) // 1000) == (
        130,
        88,
    )
    for log in (longest, widest):
        assert transcript.STEPS_SHORTENED in within_estimate(method, log, len(log.steps) - 1).notes


def test_only_the_long_step_loses_its_middle():
    steps = [Step(agent="A", content="Short."), Step(agent="B", content=f"Go{' on' * 9000} end")]
    model = Direct(blaming(1), context=4096)
    sample("all-at-once", Log(id="x", task="t", steps=steps), model)
    short, long = (entry["text"] for entry in model.requests[0].fenced("log"))
    assert (short, long[:5], long[-6:], long.count("[…]")) == ("Short.", "Go on", "on end", 1)
    assert len(long) > 5000


def test_sampling_reads_every_step_once_and_ranks_the_windows_by_confidence():
    def last_shown(request):
        step = shown(request)[-1]
        return {"failures": [fault(step, confidence=step / 100)]}

    model = Direct(last_shown, context=4096)
    prediction = sample("sampling", LONG, model)
    windows = [shown(request) for request in model.requests]
    assert [step for window in windows for step in window] == list(range(90))
    assert steps_of(prediction) == [window[-1] for window in reversed(windows)]
    assert f"in {len(windows)} windows" in prediction.notes[0]


def test_all_at_once_judges_the_windows_candidates_together():
    model = Direct(lambda request: fault(shown(request)[1]), context=4096)
    prediction = sample("all-at-once", LONG, model)
    *windows, final = (shown(request) for request in model.requests)
    assert final == [window[1] for window in windows]
    assert (steps_of(prediction), len(prediction.evidence)) == ([final[1]], len(windows))


def test_all_at_once_says_when_no_window_named_one_of_its_steps():
    prediction = sample("all-at-once", LONG, Direct(fault(500), context=4096))
    assert steps_of(prediction) == [500]
    assert "first window's answer stands" in prediction.notes[-1]


def test_step_by_step_drops_the_earliest_steps_and_shows_most_of_the_last():
    model = Direct(blaming(89), context=4096)
    assert transcript.EARLIER_LEFT_OUT in sample("step-by-step", LONG, model).notes
    first, *_, last = model.requests[-1].fenced("log")
    assert first["step"] > 0
    assert ("[…]" in first["text"], last["text"]) == (True, LONG.steps[89].content)


def test_binary_search_thins_a_range_evenly():
    model = Direct(blaming(7), context=4096)
    assert transcript.THINNED in sample("binary-search", LONG, model).notes
    steps = shown(model.requests[0])
    assert (steps[0], steps[-1]) == (0, 89)
    assert abs(sum(step < 45 for step in steps) - len(steps) / 2) <= 1


def test_a_context_too_small_for_the_instructions_fails_without_a_call():
    model = Direct(blaming(0), context=1024)
    categories = [f"Category number {n}" for n in range(200)]
    prediction = sample("sampling", LONG, model, categories=categories)
    assert (prediction.failure, model.requests) == ("too_long", [])


def test_the_estimate_of_calls_is_the_hand_count():
    model = Direct(blaming(0))
    estimates = {
        name: estimate_sample(METHODS[name], log_of(8), model, Settings()) for name in ONE_STAGE
    }
    assert {name: (each.calls, each.most_calls) for name, each in estimates.items()} == {
        "sampling": (1, 1),
        "all-at-once": (1, 1),
        "step-by-step": (4, 8),
        "binary-search": (4, 4),
    }


@pytest.mark.parametrize("method", ASKING)
def test_the_work_of_fitting_grows_in_step_with_the_log(method, monkeypatch):
    looks, cost = [], transcript.Transcript._cost
    monkeypatch.setattr(transcript.Transcript, "_cost", lambda *a: looks.append(1) or cost(*a))
    monkeypatch.setattr(excerpts, "tokens_in_list", lambda item: 400)

    def work(steps):
        looks.clear()
        within_estimate(method, log_of(steps), steps - 1)
        return len(looks)

    assert work(1000) < 12 * work(100)
