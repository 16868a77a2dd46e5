import errno

import pytest

from attribution.methods.ranker import Ranker
from attribution.methods.weights import MANIFEST, read_manifest, writing


def write(output, text="1", method="ranker"):
    with writing(output, method) as folder:
        (folder / "part").mkdir()
        (folder / "part/numbers").write_text(text)
    return read_manifest(output, method)


def test_the_digest_follows_the_content_and_earlier_weights_are_replaced(tmp_path):
    (tmp_path / "empty").mkdir()
    first = write(tmp_path / "new/below")
    assert list(first.files) == ["part/numbers"]
    assert write(tmp_path / "empty").digest == first.digest != write(tmp_path / "empty", "2").digest
    assert sorted(each.name for each in tmp_path.iterdir()) == ["empty", "new"]


@pytest.mark.parametrize(
    ("failure", "raised"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt),
        (OSError(errno.ENOSPC, "No space left on device"), ValueError),
        (ConnectionError(), ConnectionError),
    ],
)
def test_a_failure_leaves_the_earlier_weights(tmp_path, failure, raised):
    earlier = write(output := tmp_path / "out")
    with pytest.raises(raised), writing(output, "ranker") as folder:
        (folder / "half").write_text("")
        raise failure
    assert read_manifest(output, "ranker") == earlier
    assert list(tmp_path.iterdir()) == [output]


def test_nothing_else_is_overwritten(tmp_path, monkeypatch):
    write(tmp_path / "other", method="agentlocate")
    write(tmp_path / "added")
    for name in ("plain", "here"):
        (tmp_path / name).mkdir()
    for name in ("file", "added/notes", "plain/notes"):
        (tmp_path / name).write_text("mine")
    monkeypatch.chdir(tmp_path / "here")
    before = sorted(tmp_path.rglob("*"))
    for name in ("other", "added", "plain", "file", "file/below", "here"):
        with pytest.raises(ValueError, match=f"{name}: "):
            write(tmp_path / name)
    assert sorted(tmp_path.rglob("*")) == before


def test_a_file_that_arrives_during_training_is_kept(tmp_path):
    with pytest.raises(ValueError, match="left alone"), writing(tmp_path, "ranker"):
        (tmp_path / "notes").write_text("mine")
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("part/numbers", "2", "numbers: was changed"),
        ("part/numbers", None, "is missing"),
        (MANIFEST, None, "has no manifest.json"),
        (MANIFEST, "{", "manifest.json: is damaged"),
        (MANIFEST, '{"version": 2, "method": "ranker", "files": {}}', "version 2"),
        (MANIFEST, '{"version": 1, "method": "other", "files": {}}', "for 'other'"),
        (MANIFEST, '{"version": 1, "method": "ranker", "files": {"../out": ""}}', "is missing"),
        ("unlisted", "", "does not list ranker.json"),
    ],
)
def test_a_damaged_folder_is_refused(tmp_path, name, text, message):
    write(output := tmp_path / "out")
    if text is None:
        (output / name).unlink()
    else:
        (output / name).write_text(text)
    with pytest.raises(ValueError, match=message):
        Ranker().with_weights(output)
