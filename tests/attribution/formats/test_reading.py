import io
import json
from dataclasses import replace

import pytest

from attribution.formats import read_logs
from tests.attribution.formats.samples import (
    Outcome,
    benchmark_fields,
    file,
    lines,
    log_fields,
    read,
)

A, B, C = (log_fields(id=name) for name in "abc")
TEXT = lines(A, B)
SAME_LOGS = {
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-16 with no mark": TEXT.encode("utf-16-be"),
    "UTF-32": TEXT.encode("utf-32"),
    "Windows-1252": TEXT.encode("cp1252"),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "blank lines": "\n \n" + TEXT.replace("\n", "\n\n"),
    "no final newline": TEXT.rstrip(),
    "array": json.dumps([A, B]),
    "pretty array": json.dumps([A, B], indent=2),
    "joined documents": json.dumps(A, indent=2) + json.dumps(B, indent=2),
    "joined files with marks": lines(A).encode("utf-8-sig") + lines(B).encode("utf-8-sig"),
    "Markdown fence": f"```json\n{TEXT}```\n",
    "capitals": TEXT.replace('"steps"', '"Steps"').replace('"agent"', '"AGENT"'),
}


@pytest.mark.parametrize("form", SAME_LOGS)
def test_an_ordinary_variation_gives_the_same_logs(form):
    outcome = read(SAME_LOGS[form], "runs/logs")
    assert outcome.errors == []
    assert outcome.logs == read(TEXT).logs


def test_a_log_typed_with_one_step_a_line_is_one_log():
    step = '{"agent": "A", "content": "x"}'
    text = f'{{"task": "t", "steps": [\n{step},\n{step}\n]}}'
    assert [len(log.steps) for log in read(text).logs] == [2]


@pytest.mark.parametrize("padding", range(65_470, 65_520, 3))
def test_a_value_may_lie_across_two_chunks(padding):
    metadata = {"a": "x" * padding, "b": [True, None, -1.5e-7, "😀"]}
    text = json.dumps([{"metadata": metadata, **log_fields()}] * 2, separators=(",", ":"))
    assert [log.metadata for log in read(text).logs] == [metadata, metadata]


def test_another_legacy_encoding_is_refused_rather_than_garbled():
    [error] = read(lines(log_fields(task="Когда уходит паром?", steps=[])).encode("cp1251")).errors
    assert "save the file as UTF-8" in error


def test_a_stray_byte_in_utf8_leaves_the_other_text_alone():
    outcome = read(TEXT.encode().replace(b"Look", b"L\xffok", 1))
    assert outcome.logs[0].task == "When does the café open?"
    assert "not valid UTF-8" in outcome.warnings[0]


def test_nul_surrogates_and_nan_are_replaced_with_a_warning_each():
    outcome = read(log_fields(task="a\x00b\ud800", metadata={"score": float("nan")}))
    assert (outcome.logs[0].task, outcome.logs[0].metadata) == ("a\ufffdb\ufffd", {"score": None})
    assert len(outcome.warnings) == 2


def test_an_integer_beyond_64_bits_keeps_its_digits():
    [log] = read(log_fields(metadata={"trace": 10**30})).logs
    assert log.metadata == {"trace": str(10**30)}
    assert log.content_hash()


def test_a_key_given_twice_is_reported():
    [warning] = read('{"task": "first", ' + lines(A)[1:]).warnings
    assert '"task" is given twice' in warning


@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize(
    "bad", ['{"task": "cut sh\n', "Starting the run\n", "7\n", '{"task": "t"}\n']
)
def test_one_bad_line_does_not_stop_the_rest(position, bad):
    parts = [lines(A), lines(B)]
    parts.insert(position, bad)
    outcome = read("".join(parts), "runs/a.jsonl")
    assert outcome.ids == ["a", "b"]
    [error] = outcome.errors
    assert error.startswith(f"runs/a.jsonl: line {position + 1}")


def test_a_bad_item_of_an_array_is_named_and_the_rest_are_read():
    outcome = read(json.dumps([A, log_fields(steps=[]), C]))
    assert outcome.ids == ["a", "c"]
    assert outcome.errors == ["runs/a.json: line 1, item 2: the log has no steps"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n "task": "t",\n}', "a comma stands before a closing bracket"),
        ("{\n 'task': 't'}", "line 2, column 2: not valid JSON: text needs straight double quotes"),
        ('{\n "task": "t"\n "steps": []}', "line 3, column 2: not valid JSON: a comma"),
        ('{"task": "C:\\Data"}', "a backslash must be written twice"),
        ('{\n "task": "t", "ste', "cut short"),
        (json.dumps([A, B])[:-1], "cut short"),
    ],
)
def test_broken_json_is_explained_in_plain_words(text, message):
    [error] = read(text).errors
    assert message in error


@pytest.mark.parametrize("content", ["Notes", b"\x89PNG\r\n", {"name": "package"}, b"", "[1, 2]"])
def test_an_unrelated_file_is_an_error_only_when_it_was_named(content):
    found = Outcome(read_logs([file(content, "runs/other", named=False), file(A)]))
    assert (found.errors, len(found.warnings)) == ([], 1)
    [error] = read(content, "runs/other").errors
    assert 'The smallest log is {"task"' in error


@pytest.mark.parametrize("content", ["", json.dumps(benchmark_fields(), indent=2)[:200]])
def test_a_broken_json_file_is_an_error_inside_a_folder_too(content):
    outcome = Outcome(read_logs([file(content, "runs/1.json", named=False), file(A)]))
    assert outcome.ids == ["a"]
    assert outcome.errors[0].startswith("runs/1.json")


@pytest.mark.parametrize("files", [[], [file("Notes", "README", False)], [file(A, ".DS_Store")]])
def test_finding_no_log_at_all_is_an_error(files):
    assert Outcome(read_logs(files)).errors == ["no logs were found in the given files"]


def test_a_chosen_format_overrides_recognition():
    assert read(A, format="who-and-when").errors == ['runs/a.json: "question" is missing']


def test_an_unknown_format_is_refused_at_once():
    with pytest.raises(ValueError, match="who-and-when"):
        read_logs([], format="yaml")


def test_json_lines_are_read_as_they_are_needed():
    stream = io.BytesIO(lines(*[A] * 20_000).encode())
    items = read_logs([replace(file(b""), open=lambda: stream)])
    assert next(items).log.id == "a"
    assert stream.tell() <= 2**17
