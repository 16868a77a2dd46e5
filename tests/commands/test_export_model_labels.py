import json

import pytest

from attribution import LoadError, load_predictions, load_release
from tests.study import a_log, lines


def test_what_it_writes_is_never_read_as_gold_labels_or_references(installation):
    folder = installation.folder
    (folder / "logs.jsonl").write_text(lines(a_log("read"), a_log("new")))
    (folder / "sheet.csv").write_text("log,annotator,step\nread,someone,4\n")
    predicted = [{"log": log, "steps": [{"step": 4}]} for log in ("read", "new")]
    (folder / "run.jsonl").write_text(lines(*predicted))
    installation.run("import", "study", "logs.jsonl")
    installation.run("import-labels", "study", "sheet.csv")
    installation.run("import-run", "study", "run.jsonl", "--name", "Mine", "--against", "live:1")

    for name in ("out.jsonl", "out.csv"):
        done = installation.attempt("export-model-labels", "study", "Mine", "--output", name)
        assert done.stderr == "Logs written: 1.\nLeft out: 1 (people labelled them).\n"
        assert "model-labelled" in (folder / name).read_text()
        for command in (("import", "other", name), ("import-labels", "study", name)):
            assert installation.attempt(*command).returncode == 1
        assert installation.attempt("score", name, "run.jsonl").returncode == 1
        for load in (load_release, load_predictions):
            with pytest.raises(LoadError):
                load(folder / name)
    line = json.loads((folder / "out.jsonl").read_text())
    assert line["score"]["metrics"]["step_accuracy"]["value"] == 1

    unknown = installation.attempt("export-model-labels", "study", "Nope", "--output", "out.jsonl")
    assert (unknown.returncode, unknown.stderr) == (1, "error: The project has no such run.\n")
    assert json.loads((folder / "out.jsonl").read_text()) == line
