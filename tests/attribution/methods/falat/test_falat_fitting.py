"""`Run` holds each sample to its estimate, and a prompt that is too long fails the sample."""

import pytest

from attribution import load_logs
from attribution.logs import Log, Step, ToolCall
from attribution.methods import transcript
from attribution.methods.falat import dependencies, desk, digest
from tests.attribution.methods.cases import log_of, shown
from tests.attribution.methods.falat.script import PASSES, Run, Script, leading_to
from tests.attribution.methods.test_fitting import AWKWARD
from tests.real_data import REAL_DATA, needs_real_data

NOISE = '<"\x01' * 500
CALL = ToolCall(name="f", result=NOISE)
LOGS = AWKWARD | {
    "noise in every part": Log(
        id="x",
        task="t",
        steps=[Step(agent="A", content=NOISE, model_input=NOISE, tool_calls=[CALL])] * 9,
    )
}


def wordy(log, root):
    """Notes every step at length, links it to the next, and calls every step a root cause."""
    steps = range(len(log.steps))
    return Script(
        noted=dict.fromkeys(steps, 0.5) | {root: 0.9},
        edges={(n, n + 1): "follow_up" for n in steps if n + 1 != root}
        | {(n, None): "follow_up" for n in steps},
        tests={root: PASSES},
        roles=dict.fromkeys(steps, "ROOT_CAUSE"),
        padding=" 渡<1 and so on" * 100,
    )


@pytest.mark.parametrize("kind", LOGS)
def test_an_awkward_log_and_a_wordy_model_fit_4096_tokens(kind):
    run = Run(LOGS[kind], wordy(LOGS[kind], 5), 4096, candidates=8)
    assert (run.prediction.failure, run.top) == (None, (5, "verified"))
    assert desk.FINDINGS_SHORTENED in run.notes


def test_what_does_not_fit_is_noted():
    run = Run(AWKWARD["chinese"], leading_to(5), 4096)
    assert {digest.SPLIT, transcript.RELATED_LEFT_OUT, transcript.STEPS_SHORTENED} <= {*run.notes}
    assert [step for each in run.asked("digest") for step in shown(each)] == list(range(40))
    assert desk.TEAM_SHORTENED in Run(AWKWARD["a crowd"], leading_to(5), 4096).notes


@needs_real_data
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("off", [{}, {"prior": False, "hierarchy": False, "typing": False}])
def test_the_longest_real_log_fits_4096_tokens(off):
    [log] = load_logs(REAL_DATA / "who-and-when" / "Hand-Crafted" / "46.json")
    run = Run(log, wordy(log, 77), 4096, **off)
    assert (len(log.steps), run.prediction.failure, run.top) == (130, None, (77, "verified"))


def test_2000_steps_all_noted_fit_4096_tokens():
    log = log_of(2000, text="The timetable has many rows. " * 8)
    script = wordy(log, 1500)
    script.padding = " and so on" * 20
    run = Run(log, script, 4096)
    assert (run.top, len(run.asked("digest"))) == ((1500, "verified"), 200)
    assert run.prediction.usage.calls == run.estimate.most_calls == 1 + 200 + 20 + 3 + 5 + 4 + 1
    assert "Of 2,000 noted steps, only the 20 most suspect became candidates." in run.notes
    assert len(run.found("candidates")[0][0]) == 1980


@pytest.mark.parametrize("steps", [20, 80])
def test_each_candidate_costs_one_call(steps):
    run = Run(log_of(steps), leading_to(0, noted=dict.fromkeys(range(steps), 1)), candidates=500)
    assert (run.about("typed"), run.notes) == (list(range(steps)), (dependencies.OUT_OF_REACH,))


def test_a_context_too_small_for_two_shortened_steps_fails_the_sample():
    assert Run(LOGS["noise in every part"], leading_to(5), 1024).prediction.failure == "too_long"


def test_the_estimate_of_calls_is_the_hand_count():
    estimate = Run(log_of(8), leading_to(3)).estimate
    assert (estimate.calls, estimate.most_calls) == (1 + 1 + 3 + 3 + 5, 1 + 1 + 8 + 3 + 5 + 4 + 1)
