import gzip
import json

import pytest

from attribution.formats import Limits, dump_line
from tests.attribution.formats.samples import lines, log_fields, read

GOOD = log_fields(id="good")


def nested(depth):
    metadata = '{"a":' * (depth - 1) + "1" + "}" * (depth - 1)
    return f'{{"metadata": {metadata}, {lines(log_fields())[1:]}'


def test_too_many_steps_refuses_only_that_log():
    long = log_fields(steps=[{"agent": "A", "content": ""}] * 3)
    outcome = read(lines(long, GOOD), limits=Limits(steps=2))
    assert outcome.ids == ["good"]
    assert outcome.errors == [
        "runs/a.json: line 1: the log has 3 steps, more than "
        "the limit of 2 steps (RASHOMON_MAX_STEPS)"
    ]


@pytest.mark.parametrize("task", ["x" * 700_000, "茶" * 400], ids=["long", "wide"])
def test_a_line_that_is_too_large_refuses_only_that_log(task):
    large = log_fields(task=task)
    outcome = read(lines(large, large, large, GOOD), limits=Limits(log_bytes=1000))
    assert outcome.ids == ["good"]
    assert ["(RASHOMON_MAX_LOG_BYTES)" in error for error in outcome.errors] == [True] * 3


def test_a_document_that_is_too_large_is_refused():
    [error] = read(log_fields(task="x" * 500_000), limits=Limits(log_bytes=1000)).errors
    assert "1,000 bytes (RASHOMON_MAX_LOG_BYTES)" in error


def test_the_size_limit_is_for_each_log_of_an_array():
    assert len(read(json.dumps([GOOD] * 1000), limits=Limits(log_bytes=1000)).logs) == 1000


@pytest.mark.parametrize("depth", [201, 100_000])
def test_json_that_is_nested_too_deep_refuses_only_that_log(depth):
    outcome = read(nested(depth) + lines(GOOD))
    assert outcome.ids == ["good"]
    assert "200 levels (RASHOMON_MAX_JSON_DEPTH)" in outcome.errors[0]


def test_the_deepest_json_that_an_operator_may_allow_can_be_written_again():
    limits = Limits(json_depth=240)
    [log] = read(nested(240), limits=limits).logs
    assert read(dump_line(log), limits=limits).logs[0].content_hash() == log.content_hash()


def test_a_file_of_endless_empty_lines_is_given_up():
    [error] = read(gzip.compress(b"\n" * 5_000_000), "a.jsonl.gz").errors
    assert "the rest was not read" in error


def test_endless_space_inside_an_array_is_given_up():
    [error] = read("[" + " \n" * 500_000, limits=Limits(log_bytes=100_000)).errors
    assert "RASHOMON_MAX_LOG_BYTES" in error


def test_limits_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("RASHOMON_MAX_STEPS", "50")
    monkeypatch.setenv("RASHOMON_MAX_TEXT_CHARS", "")
    assert Limits.from_environment() == Limits(steps=50)


@pytest.mark.parametrize("value", ["many", "0", "-1", "1.5", "241"])
def test_a_bad_limit_names_its_variable(monkeypatch, value):
    monkeypatch.setenv("RASHOMON_MAX_JSON_DEPTH", value)
    with pytest.raises(ValueError, match="RASHOMON_MAX_JSON_DEPTH"):
        Limits.from_environment()
