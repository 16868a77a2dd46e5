import pytest

from attribution.formats.harnesses.python_repr import from_repr
from tests.attribution.formats.harnesses.samples import LOOK, STEP_RECORDS, TRACE_METADATA
from tests.attribution.formats.samples import read, zipped


def read_run(records=STEP_RECORDS, facts=TRACE_METADATA):
    members = {"all/run_7/step_records.json": records, "all/run_7/trace_metadata.json": facts}
    return read(zipped(members), "data.zip")


def test_a_folder_is_one_log_whose_label_counts_from_zero():
    outcome = read_run()
    (log,) = outcome.logs
    assert (outcome.errors, outcome.warnings) == ([], [])
    assert (log.id, log.split, log.task_id) == ("run_7", "crew", "t-1")
    assert (log.task, log.expected_answer) == ("When is the ferry?", "9:15")
    assert [(label.step, label.agent) for label in log.references] == [(1, "Surfer")]
    assert "winter" not in log.model_dump_json(exclude={"references"})


def test_each_message_is_stored_once_and_a_result_joins_its_call():
    (log,) = read_run().logs
    first, second = log.steps
    assert [(call.name, call.result) for call in first.tool_calls] == [("look", "7:40")]
    assert (first.model_input, second.model_input) == ("[user]\nFind it.", None)
    assert [(seen.first, seen.last) for seen in second.saw] == [(0, 0)]
    assert log.agents[0].instructions == "You browse."
    assert second.content == 'It\'s "7:40",\nno later'


def test_a_call_that_only_the_tool_logs_hold_is_kept():
    output = {"choices": [{"message": {"role": "assistant", "content": None}}]}
    record = {"step_id": 1, "agent_name": "bash", "output": output, "tool_logs": [LOOK]}
    facts = {"tests_status": {"FAIL_TO_PASS": {"failure": ["test_tide"], "success": ["test_a"]}}}
    (log,) = read_run([record], facts).logs
    assert (log.steps[0].content, log.steps[0].tool_calls[0].name) == ("", "look")
    assert log.expected_answer == "These tests should have passed:\n- test_tide"


@pytest.mark.parametrize(("written", "warnings"), [("none", 0), ("0", 1), ("3", 1)])
def test_a_label_that_names_no_step_blames_none(written, warnings):
    outcome = read_run(facts=TRACE_METADATA | {"mistake_step": written})
    assert (outcome.logs[0].references[0].step, len(outcome.warnings)) == (None, warnings)


def test_missing_metadata_is_a_warning_and_a_broken_part_refuses_the_run():
    assert "trace_metadata.json" in read(STEP_RECORDS).warnings[0]
    for outcome in (read_run(facts='{"task'), read_run([*STEP_RECORDS, 3])):
        assert (outcome.logs, len(outcome.errors)) == ([], 1)


def test_a_repr_reads_back_as_python_would_read_it():
    value = {"a": ["it's", '"\\n\n\x07é\u2028', -1, 2.5, None, True, {}, []]}
    assert from_repr(repr(value)) == from_repr(ascii(value)) == value
    assert from_repr("A(b=<Role.X: 'x'>, c='\\x00')") == {"b": "<Role.X: 'x'>", "c": "\ufffd"}


@pytest.mark.parametrize("text", ["", "A(b='c", "[" * 9_999, "A(1) + 1", "open('x').read()"])
def test_other_text_is_no_repr(text):
    assert from_repr(text) is None
