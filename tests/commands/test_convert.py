import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from annotate.site.commands.convert import command
from tests.attribution.formats.samples import as_bytes, benchmark_fields, lines, log_fields


@pytest.fixture
def convert(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(files, *arguments):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(as_bytes(content))
        result = CliRunner().invoke(command, arguments, catch_exceptions=False)
        result.ids = [json.loads(line)["id"] for line in result.stdout.splitlines()]
        return result

    return run


def test_logs_go_to_standard_output_and_warnings_to_standard_error(convert):
    files = {"runs/1.json": benchmark_fields(), "runs/2.json": log_fields(), "runs/README": "Hi"}
    result = convert(files, "runs")
    assert (result.exit_code, result.ids) == (0, ["runs/1", "runs/2"])
    assert result.stderr.startswith("warning: runs/README: skipped")


def test_a_refused_log_fails_the_command_but_not_the_other_logs(convert):
    result = convert({"runs/1.json": log_fields(steps=[]), "runs/2.json": log_fields()}, "runs")
    assert (result.exit_code, result.ids) == (1, ["runs/2"])
    assert result.stderr == "error: runs/1.json: the log has no steps\n"


def test_a_missing_path_is_one_error(convert):
    result = convert({}, "gone.json")
    assert result.exit_code == 1
    assert result.stderr == "error: gone.json: there is no such file or folder\n"


def test_the_same_file_twice_is_a_skipped_duplicate(convert):
    result = convert({"runs/1.json": log_fields()}, "runs", "runs/1.json")
    assert (result.exit_code, result.ids) == (0, ["runs/1"])
    assert "duplicate" in result.stderr


def test_the_same_content_under_a_new_id_is_kept_with_a_warning(convert):
    result = convert({"a.jsonl": lines(log_fields(id="a"), log_fields(id="b"))}, "a.jsonl")
    assert (result.exit_code, result.ids) == (0, ["a", "b"])
    assert '"b" has the same content as "a"' in result.stderr


def test_other_content_under_a_given_id_is_refused_by_name(convert):
    result = convert({"a.jsonl": lines(log_fields(id=0), log_fields(id=0, task="t"))}, "a.jsonl")
    assert (result.exit_code, result.ids) == (1, ["0"])
    assert 'line 2: a different log already has the id "0"' in result.stderr


def test_derived_ids_that_collide_are_told_apart_once(convert):
    result = convert(
        {"a/runs/0.json": log_fields(), "b/runs/0.json": log_fields(task="t")}, "a", "b", "b"
    )
    assert result.exit_code == 0
    assert [log_id[:7] for log_id in result.ids] == ["runs/0", "runs/0~"]


def test_a_format_can_be_chosen(convert):
    result = convert({"1.json": benchmark_fields()}, "1.json", "--format", "rashomon")
    assert (result.exit_code, result.ids) == (1, [])


@pytest.mark.parametrize("value", ["1", "many"])
def test_the_limits_of_the_operator_apply(convert, monkeypatch, value):
    monkeypatch.setenv("RASHOMON_MAX_STEPS", value)
    result = convert({"1.json": log_fields()}, "1.json")
    assert result.exit_code == 1
    assert "RASHOMON_MAX_STEPS" in result.stderr


def test_control_characters_from_a_file_never_reach_the_terminal(convert):
    result = convert({"1.json": {"\x1b[2J\nerror": 1}}, "1.json")
    assert r"\x1b[2J\nerror" in result.stderr
    assert result.stderr.count("\n") == 1


def test_converting_loads_neither_django_nor_openpyxl():
    code = (
        "import sys, annotate.site.commands.convert; print({'django', 'openpyxl'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
