import pytest

from attribution.formats import dump_line, read_gold
from attribution.labels import GoldLog
from attribution.logs import Agent, Log, Reference
from tests.attribution.formats.samples import (
    Outcome,
    benchmark_fields,
    file,
    lines,
    log_fields,
    read,
)

MARKED = {"step": 1, "agent": "Surfer", "votes": 1, "consensus": 0.5, "rank": 1, "reason": "SECRET"}
GOLD = log_fields(id="g", annotators=["A1", "A2"], gold=[MARKED])


def with_step(**fields):
    return log_fields(steps=[{"agent": "A", "content": "x", **fields}])


def test_a_typed_log_gets_its_id_split_and_task_id():
    [item] = read(log_fields(), "all/runs/7.json").values
    assert (item.log.id, item.log.split, item.id_is_derived) == ("runs/7", "runs", True)
    assert item.log.task_id == read(log_fields(id="other")).logs[0].task_id != ""


def test_a_name_with_no_folder_gives_the_stem_and_no_split():
    [log] = read(log_fields(), "7.json").logs
    assert (log.id, log.split) == ("7", "")


def test_the_logs_of_one_file_are_numbered_by_position_even_past_a_bad_one():
    text = lines(log_fields()) + "oops\n" + lines(log_fields())
    assert read(text, "runs/day.jsonl").ids == ["runs/day:1", "runs/day:3"]


@pytest.mark.parametrize(("given", "kept"), [("a/b", "a/b"), (0, "0"), (3.0, "3")])
def test_a_given_id_is_kept(given, kept):
    [item] = read(log_fields(id=given)).values
    assert (item.log.id, item.id_is_derived) == (kept, False)


@pytest.mark.parametrize("fields", [log_fields(), benchmark_fields()])
def test_a_converted_log_reads_back_the_same_from_another_folder(fields):
    [log] = read(fields, "7.json").logs
    again = read(dump_line(log), "elsewhere/all.jsonl")
    assert (again.logs, again.warnings) == ([log], [])
    assert again.logs[0].content_hash() == log.content_hash()


def test_loosely_typed_values_are_understood():
    call = {"name": "add", "arguments": {"Left Side": 1}, "result": {"sum": 2}}
    fields = with_step(kind="Tool call", content=None, toolCalls=[call], duration="1.5")
    [log] = read({**fields, "expected_answer": 42, "agents": {"A": "Add."}}).logs
    [step] = log.steps
    assert (step.kind, step.content, step.duration) == ("tool_call", "", 1.5)
    assert step.tool_calls[0].arguments == {"Left Side": 1}
    assert step.tool_calls[0].result == '{"sum": 2}'
    assert (log.expected_answer, log.agents) == ("42", (Agent(name="A", instructions="Add."),))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (log_fields(task=None), '"task" is missing'),
        (log_fields(steps=[]), "the log has no steps"),
        (log_fields(steps="none"), '"steps" must be a list, not "none"'),
        (log_fields(steps=["hello"]), 'step 0 must be an object in braces, not "hello"'),
        (log_fields(steps=[{"content": "x"}]), '"agent" of step 0 is missing'),
        (log_fields(steps=[{"agent": "A"}]), '"content" of step 0 is missing'),
        (log_fields(id="x" * 201), '"id" is longer than 200 characters'),
        (log_fields(metadata=[]), '"metadata" must be an object, not a list'),
        (log_fields(version=2), "this is format version 2"),
        (log_fields(references=[{"step": "9" * 30}]), '"step" of entry 1 of "references" is too'),
        (with_step(agent=" "), '"agent" of step 0 is empty'),
        (with_step(kind="dance"), "\"kind\" of step 0 must be one of 'message'"),
        (with_step(parent=5), '"parent" of step 0 is 5, which is no other step'),
        (with_step(tool_calls=[{}]), '"name" of entry 1 of "tool_calls" of step 0 is missing'),
    ],
)
def test_a_refusal_names_the_field_and_the_cause(fields, cause):
    outcome = read(fields)
    assert outcome.logs == []
    [error] = outcome.errors
    assert error.startswith(f"runs/a.json: {cause}")


def test_unknown_fields_are_left_out_with_one_warning_each():
    fields = {**with_step(is_failure="SECRET"), "root_cause": "SECRET"}
    outcome = read(lines(fields, fields, fields))
    assert b"SECRET" not in dump_line(outcome.logs[0])
    assert outcome.warnings == [
        f'runs/a.json: line 1 and 2 more: the field "{name}" is not known and was left out'
        for name in ("steps.is_failure", "root_cause")
    ]


def test_benchmark_labels_become_a_reference_wherever_they_stand():
    [log] = read(log_fields(mistake_step="1", metadata={"mistake_reason": "Why", "seed": 3})).logs
    assert log.references == (Reference(step=1, reason="Why"),)
    assert log.metadata == {"seed": 3}


def test_a_gold_export_reads_as_its_logs_without_the_labels():
    outcome = read(GOLD)
    assert type(outcome.logs[0]) is Log
    assert b"SECRET" not in dump_line(outcome.logs[0])
    assert outcome.warnings == []
    assert [item.has_gold for item in outcome.values + read(log_fields()).values] == [True, False]


def test_gold_is_read_where_a_line_has_it_and_references_otherwise():
    files = [file(lines(GOLD, {**GOLD, "gold": []}, log_fields())), file(benchmark_fields())]
    values = Outcome(read_gold(files)).values
    assert [type(value) for value in values] == [GoldLog, GoldLog, Log, Log]
    assert values[0].gold[0].reason == "SECRET"
    assert values[3].references[0].step == 3


@pytest.mark.parametrize(
    ("gold", "cause"),
    [
        ([{**MARKED, "step": 2}], "the steps are 0 to 1"),
        ([MARKED, MARKED], "step 1 twice"),
        ([{**MARKED, "votes": 3}], "more votes than there are annotators"),
    ],
)
def test_impossible_gold_is_refused(gold, cause):
    [error] = Outcome(read_gold([file({**GOLD, "gold": gold})])).errors
    assert cause in error
