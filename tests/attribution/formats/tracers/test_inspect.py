import pytest

from attribution.formats.limits import Limits
from tests.attribution.formats.samples import read, zipped
from tests.attribution.formats.tracers.samples import (
    ANSWER,
    ASKED,
    PAGE,
    SECRET,
    calling,
    event,
    inspect_log,
    inspect_sample,
    inspect_team_sample,
    model_event,
    outline,
    said,
    visible,
)


def log_of(**changes):
    (log,) = read(inspect_log(inspect_sample(**changes))).logs
    return log


def test_each_message_is_a_step_with_its_attachment_time_and_error():
    log = log_of()
    assert outline(log) == [
        ("system", "message", "Use the timetable."),
        ("user", "message", f"{ASKED}\n\n[image]"),
        ("assistant", "tool_call", ""),
        ("assistant", "tool_result", "Too slow"),
        ("assistant", "message", ANSWER),
    ]
    result = log.steps[3]
    assert (result.failed, result.parent) == (True, 2)
    assert (result.time, result.duration) == ("2025-06-01T10:00:04Z", 2)
    assert [(seen.first, seen.last) for seen in log.steps[4].saw] == [(0, 3)]
    assert (log.task, log.expected_answer, log.final_answer) == (ASKED, "9:15", ANSWER)


def test_each_sample_and_epoch_is_a_log_and_a_bad_one_fails_alone():
    outcome = read(
        inspect_log(inspect_sample(), 7, inspect_sample(epoch=2), inspect_sample(uuid="U"))
    )
    assert outcome.ids == ["runs/a:ferry_epoch_1", "runs/a:ferry_epoch_2", "U"]
    assert outcome.errors == [
        'runs/a.json: sample "2", epoch 1: a sample must be an object in braces, not 7'
    ]


@pytest.mark.parametrize("sample", [inspect_sample(), inspect_team_sample()])
def test_what_the_grader_said_reaches_only_the_references(sample):
    grading = model_event(30, [said("q", "user", "Grade it.")], said("g2", "assistant", SECRET))
    scored = event("score", 33, score={"value": "I", "explanation": SECRET})
    (log,) = read(inspect_log(sample | {"events": [*sample["events"], grading, scored]})).logs
    assert [each.reason for each in log.references] == [f"Score: I\n\n{SECRET}"]
    assert SECRET not in visible(log)


@pytest.mark.parametrize(
    ("values", "succeeded"),
    [
        (["C"], True),
        ([1.0, True], True),
        (["I"], False),
        (["P"], False),
        ([0], False),
        ([0.7], None),
        (["C", "I"], None),
        ([{"a": 1}], None),
        ([], None),
    ],
)
def test_a_run_has_an_outcome_only_where_its_scores_are_clear(values, succeeded):
    scores = {f"scorer {number}": {"value": value} for number, value in enumerate(values)}
    assert log_of(scores=scores).succeeded is succeeded


def test_a_crash_and_a_limit_end_the_log():
    assert log_of(error={"message": "Sandbox died"}).steps[-1].content == "Sandbox died"
    last = log_of(limit={"type": "message", "limit": 5.0}).steps[-1]
    assert (last.content, last.failed) == ("The run was stopped at its message limit of 5.", True)


def test_a_sub_agents_turns_come_from_the_events():
    (log,) = read(inspect_log(inspect_team_sample())).logs
    assert outline(log) == [
        ("user", "message", ASKED),
        ("boss", "tool_call", ""),
        ("boss", "message", "Find the time."),
        ("surfer", "message", PAGE),
        ("boss", "tool_result", PAGE),
        ("boss", "message", ANSWER),
    ]
    assert [step.recipient for step in log.steps[1:3]] == ["surfer", "surfer"]


def test_turns_that_a_hand_off_retells_are_not_repeated():
    sample = inspect_team_sample()
    asked, call = sample["messages"][0], calling("a1", "transfer_to_surfer")
    retold = [asked, call, said("b2", "assistant", f"[surfer] {PAGE}")]
    events = [
        *(each for each in sample["events"] if each["event"] == "span_begin"),
        model_event(1, [asked], call, span_id="outer"),
        event("tool", 4, id="call-a1", result="Done", agent="surfer", span_id="outer"),
        model_event(5, [asked, call], said("b", "assistant", PAGE), span_id="inner"),
        model_event(9, retold, said("a2", "assistant", ANSWER), span_id="outer"),
    ]
    log = log_of(messages=retold, events=events)
    assert [step.content for step in log.steps] == [ASKED, "", "Done", PAGE, ANSWER]
    assert (log.steps[1].recipient, log.steps[4].saw[-1].last) == ("surfer", 3)


def test_an_eval_archive_gives_the_same_logs_as_json():
    members = {"header.json": inspect_log(), "samples/ferry_epoch_1.json": inspect_sample()}
    outcome = read(zipped(members), "runs/a.eval")
    assert (outcome.errors, outcome.logs) == ([], [log_of()])


def test_a_header_alone_is_an_error_that_says_why():
    assert "has no samples" in read(inspect_log()).errors[0]


def test_a_missing_attachment_is_a_warning():
    assert "attachment is missing" in read(inspect_log(inspect_sample(attachments={}))).warnings[0]


def test_attachments_cannot_grow_a_log_past_the_limit():
    messages = [said(str(number), "user", "attachment://a") for number in range(20)]
    sample = inspect_sample(messages=messages, events=[], attachments={"a": "x" * 2_000})
    outcome = read(inspect_log(sample), limits=Limits(log_bytes=20_000))
    assert "with its attachments it is larger than" in outcome.errors[0]


@pytest.mark.parametrize("sample", [inspect_sample(), inspect_team_sample()])
def test_a_reply_that_a_scorer_gives_as_its_explanation_stays_the_agents(sample):
    def steps(explanation):
        scored = event("score", 33, score={"value": "I", "explanation": explanation})
        return read(inspect_log(sample | {"events": [*sample["events"], scored]})).logs[0].steps

    assert ANSWER in [step.content for step in steps(ANSWER)]
    assert steps(ANSWER) == steps("Wrong column")
