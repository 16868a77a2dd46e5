import json
import os
import subprocess
import sys
import weakref
import zipfile

import pytest

from attribution.datasets import FORMATS, write_zip
from attribution.labels import GoldLog
from tests.attribution.datasets.gold import (
    LOGS,
    PLAIN,
    annotations,
    gold_log,
    import_labels,
    imported,
    write,
)

WRITE_ALL = """
import sys
from pathlib import Path
from attribution.datasets import FORMATS, write_zip
from tests.attribution.datasets.gold import write
for name in FORMATS:
    folder = Path(sys.argv[1], name)
    folder.mkdir(parents=True)
    write(name, folder)
write_zip(Path(sys.argv[1]), Path(sys.argv[1] + ".zip"))
"""


def test_the_same_gold_gives_the_same_bytes_in_any_process_and_place(tmp_path, request):
    for seed, zone in (("1", "UTC"), ("2", "Asia/Tokyo")):
        subprocess.run(
            [sys.executable, "-c", WRITE_ALL, tmp_path / seed],
            env={**os.environ, "PYTHONHASHSEED": seed, "TZ": zone},
            cwd=request.config.rootpath,
            check=True,
        )
    assert (tmp_path / "1.zip").read_bytes() == (tmp_path / "2.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "1.zip") as archive:
        assert {name.split("/")[0] for name in archive.namelist()} == set(FORMATS)
        assert {member.date_time[0] for member in archive.infolist()} == {1980}


@pytest.mark.parametrize("name", FORMATS)
def test_every_log_is_either_written_or_counted_as_left_out(name, tmp_path):
    logs = [*PLAIN, gold_log("unread", {})]
    _, written = write(name, tmp_path, logs)
    expected = {"jsonl": 4, "huggingface": 4, "csv": 3, "mp-bench": 3}.get(name, 2)
    assert (written.logs, sum(written.left_out.values())) == (expected, 4 - expected)


@pytest.mark.parametrize("name", FORMATS)
def test_no_logs_are_reported_as_none(name, tmp_path):
    assert write(name, tmp_path, [])[1].logs == 0


@pytest.mark.parametrize("name", FORMATS)
def test_no_format_holds_on_to_the_logs(name, tmp_path):
    seen, most_alive = [], 0

    def logs():
        nonlocal most_alive
        for number in range(20):
            log = gold_log(f"log-{number}", {"A1": [0], "A2": []})
            seen.append(weakref.ref(log))
            most_alive = max(most_alive, sum(each() is not None for each in seen))
            yield log

    assert write(name, tmp_path, logs())[1].logs == 20
    assert most_alive <= 2


@pytest.mark.parametrize("name", ["jsonl", "csv", "mp-bench", "huggingface"])
def test_an_export_imports_again_to_the_same_annotations(name, tmp_path):
    path, _ = write(name, tmp_path)
    paths = [path]
    if path.is_dir():
        write_zip(path, tmp_path / "out.zip")
        paths.append(tmp_path / "out.zip")
    for outcome in map(import_labels, paths):
        assert outcome.errors == []
        assert imported(outcome) == annotations()
        assert [w for w in outcome.warnings if "skipped" not in w and "no reason" not in w] == []


def test_json_lines_hold_everything(tmp_path):
    path, _ = write("jsonl", tmp_path)
    lines = path.read_text(encoding="utf-8").splitlines()
    assert [GoldLog.model_validate(json.loads(line)) for line in lines] == LOGS
