import hashlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import attribution
from attribution import LoadError, load_predictions, load_release
from attribution.datasets import write_zip
from tests.attribution.datasets.gold import LOGS, PLAIN, write
from tests.attribution.formats.samples import lines, log_fields

DOCS = Path(__file__).resolve().parents[2] / "docs" / "python.md"


def run(code, folder):
    command = [sys.executable, "-W", "error", "-c", code]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def list_checksum(path):
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    path.with_name("SHA256SUMS").write_text(f"{digest} *{path.name}\r\n")


def drop_a_line(path):
    path.write_bytes(path.read_bytes().partition(b"\n")[2])


def test_the_documented_example_runs_without_django(tmp_path):
    write("jsonl", tmp_path, PLAIN)[0].rename(tmp_path / "gold.jsonl")
    samples = [{"log": PLAIN[0].id, "step": 2}, {"log": PLAIN[1].id, "step": 2}]
    (tmp_path / "my-run.jsonl").write_text(lines(*samples))
    example, *_ = re.findall(r"```python\n(.*?)```", DOCS.read_text(encoding="utf-8"), re.DOTALL)
    printed = run(example + "import sys\nprint('django' in sys.modules)", tmp_path).splitlines()
    assert printed[0] == "Hand-Crafted/46 [(3, 2), (2, 1)]"
    assert printed[-2:] == ["my-run 2 2 0.5", "False"]
    assert printed[-3].startswith(f"3 {attribution.measure_agreement(PLAIN).alpha.value} ")


def test_reading_files_loads_none_of_the_heavy_parts(tmp_path):
    loaded = run("import sys, attribution.formats; print(*sys.modules)", tmp_path).split()
    assert not {"numpy", "pyarrow", "yaml", "django", "attribution.loading"} & set(loaded)


def test_every_public_name_exists_and_is_documented():
    page = DOCS.read_text(encoding="utf-8")
    for name in attribution.__all__:
        assert callable(getattr(attribution, name))
        assert f"`{name}" in page


def test_every_form_of_a_release_loads_identically(tmp_path):
    file, _ = write("jsonl", tmp_path)
    list_checksum(file)
    (tmp_path / "predictions.jsonl").write_text("{}")
    (tmp_path / "hub").mkdir()
    folder, _ = write("huggingface", tmp_path / "hub")
    (folder / "README.md").write_text("Rewritten.")
    write_zip(folder, tmp_path / "hub" / "flat.zip")
    assert load_release(tmp_path / "hub" / "flat.zip") == LOGS
    nested = shutil.make_archive(tmp_path / "hub" / "nested", "zip", folder.parent, folder.name)
    for path in (file, str(file), tmp_path, folder, nested):
        assert load_release(path) == LOGS


def test_a_file_that_differs_from_the_checksum_beside_it_is_refused(tmp_path):
    file, _ = write("jsonl", tmp_path)
    list_checksum(file)
    drop_a_line(file)
    with pytest.raises(LoadError, match=r"out\.jsonl: does not match its checksum"):
        load_release(file)
    with pytest.warns(UserWarning, match="not checked"):
        assert load_release(file.rename(tmp_path / "mine.jsonl")) == LOGS[1:]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (drop_a_line, "logs.jsonl: does not match"),
        (Path.unlink, "data/logs.jsonl is in SHA256SUMS, but is missing"),
        (lambda path: shutil.copy(path, path.with_name("x.jsonl")), "x.jsonl: is not in"),
        (lambda path: (path.parents[1] / "SHA256SUMS").write_text("?"), "SHA256SUMS: line 1"),
    ],
)
def test_a_changed_folder_or_zip_is_refused(damage, cause, tmp_path):
    folder, _ = write("huggingface", tmp_path)
    damage(folder / "data" / "logs.jsonl")
    write_zip(folder, tmp_path / "out.zip")
    for path in (folder, tmp_path / "out.zip"):
        with pytest.raises(LoadError, match=cause):
            load_release(path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:-40], "out.jsonl: line 3, column .*cut short"),
        (lambda text: text + text, 'log "Hand-Crafted/46": is there twice'),
        (lambda text: lines(log_fields(id="a")), 'log "a": has no "gold"'),
        (lambda text: text.replace('"votes":2', '"votes":1'), 'step 3 has "votes": 1'),
        (lambda text: "", "out.jsonl: holds no log"),
    ],
)
def test_a_bad_release_raises_one_error_with_file_place_and_cause(change, cause, tmp_path):
    file, _ = write("jsonl", tmp_path, PLAIN)
    file.write_text(change(file.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(LoadError, match=cause):
        load_release(file)


def test_what_is_no_release_says_so(tmp_path):
    with pytest.raises(LoadError, match="there is no such file"):
        load_release(tmp_path / "absent.jsonl")
    with pytest.raises(LoadError, match="export as jsonl or huggingface"):
        load_release(write("who-and-when", tmp_path)[0])


def test_an_unreadable_prediction_is_a_warning_and_another_kind_of_file_an_error(tmp_path):
    path = tmp_path / "run.jsonl"
    path.write_text(lines({"log": "a", "step": 1}, {"log": "b"}))
    with pytest.warns(UserWarning, match='line 2: skipped: "steps" is missing'):
        assert [sample.log for sample in load_predictions(path)] == ["a"]
    path.write_text("Hello")
    with pytest.raises(LoadError, match="not a predictions file"):
        load_predictions(path)
