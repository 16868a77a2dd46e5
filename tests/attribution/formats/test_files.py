import os
from pathlib import Path

import pytest

from attribution.formats import InputFile, list_files, read_logs
from tests.attribution.formats.samples import Outcome, lines, log_fields


@pytest.fixture
def runs(tmp_path):
    folder = tmp_path / "runs"
    for name in ("10.json", "2.json", "deep/1.json", ".DS_Store", "._2.json", ".git/HEAD"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(lines(log_fields()), encoding="utf-8")
    return folder


def test_a_folder_is_walked_in_natural_order_without_junk(runs):
    found = list(list_files([runs]))
    assert [Path(f.name).relative_to(runs).as_posix() for f in found] == [
        "2.json",
        "10.json",
        "deep/1.json",
    ]
    assert not any(f.named for f in found)


@pytest.mark.parametrize(
    ("inside", "path"),
    [
        (".", "2.json"),
        (".", "."),
        (".", "../runs"),
        ("deep", ".."),
        ("deep", "../2.json"),
        ("..", "."),
    ],
)
def test_the_holding_folder_gives_the_id_whichever_path_was_given(runs, monkeypatch, inside, path):
    monkeypatch.chdir(runs / inside)
    first = Outcome(read_logs(list(list_files([Path(path)])))).logs[0]
    assert (first.id, first.split) == ("runs/2", "runs")


def test_a_missing_path_is_an_error_that_names_it():
    [problem] = list_files([Path("nowhere.json")])
    assert problem.severity == "error"
    assert str(problem) == "nowhere.json: there is no such file or folder"


def test_a_link_back_up_the_tree_is_not_followed_twice(runs):
    (runs / "deep" / "up").symlink_to(runs)
    assert len(list(list_files([runs]))) == 3


def test_a_pipe_in_a_folder_is_skipped_without_waiting_for_it(runs):
    os.mkfifo(runs / "pipe")
    [warning] = Outcome(list_files([runs])).warnings
    assert "not an ordinary file" in warning


def test_a_file_that_cannot_be_opened_does_not_stop_the_rest(runs):
    def refuse():
        raise PermissionError(13, "Permission denied")

    outcome = Outcome(read_logs([InputFile("locked.json", refuse, 1), *list_files([runs])]))
    assert outcome.errors == ["locked.json: cannot be read: permission denied"]
    assert len(outcome.logs) == 3
