import json

import pytest

from attribution.about import Credits
from attribution.logs import Step
from tests.attribution.datasets.gold import ABOUT, LOGS, PLAIN, gold_log, write


@pytest.fixture
def load_dataset(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    return lambda path: datasets.load_dataset(str(path), cache_dir=str(tmp_path / "cache"))


@pytest.fixture
def load_croissant(tmp_path, monkeypatch):
    monkeypatch.setenv("CROISSANT_CACHE", str(tmp_path / "cache"))
    import mlcroissant

    return lambda path: mlcroissant.Dataset(path / "croissant.json")


def lines_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def divided(*partitions):
    return [
        log.model_copy(update={"partition": partition})
        for log, partition in zip(PLAIN, partitions, strict=True)
    ]


def test_datasets_opens_one_row_a_log_with_every_text_identical(tmp_path, load_dataset):
    path, written = write("huggingface", tmp_path)
    dataset = load_dataset(path)
    assert (list(dataset), written.warnings) == (["train"], ())
    rows = dataset["train"].to_list()
    assert rows == lines_of(path / "data/logs.jsonl")
    assert [(row["id"], row["task"], row["gold"]) for row in rows] == [
        (log.id, log.task, log.model_dump(mode="json")["gold"]) for log in LOGS
    ]
    assert json.loads(rows[0]["metadata_json"]) == PLAIN[0].metadata


@pytest.mark.parametrize(
    ("partitions", "splits"),
    [
        (("test", "dev", "train"), {"train": [2], "validation": [1], "test": [0]}),
        (("test", "test", "test"), {"test": [0, 1, 2]}),
        ((None, "train", "train"), {"train": [1, 2], "unassigned": [0]}),
    ],
)
def test_partitions_are_splits_with_one_schema(partitions, splits, tmp_path, load_dataset):
    dataset = load_dataset(write("huggingface", tmp_path, divided(*partitions))[0])
    assert {name: list(split["id"]) for name, split in dataset.items()} == {
        name: [PLAIN[number].id for number in numbers] for name, numbers in splits.items()
    }
    for split in dataset.values():
        assert split.features["gold"].feature["perspectives"].feature["decisive"].dtype == "bool"


def test_a_column_that_datasets_will_respell_as_dates_is_named(tmp_path, load_dataset):
    steps = [Step(agent="Planner", content="Go.", time="2026-06-01T09:15:00+02:00")]
    path, written = write("huggingface", tmp_path, [gold_log("a", {"A1": [0]}, steps=steps)])
    assert load_dataset(path)["train"][0]["steps"][0]["time"] == "2026-06-01 07:15:00"
    [warning] = written.warnings
    assert "steps.time" in warning
    assert "steps.time" in (path / "README.md").read_text(encoding="utf-8")


def test_mlcroissant_validates_the_metadata_and_reads_the_records(tmp_path, load_croissant):
    dataset = load_croissant(write("huggingface", tmp_path)[0])
    metadata = dataset.metadata
    assert not metadata.issues.errors | metadata.issues.warnings
    assert (metadata.license, metadata.url) == (["CC-BY-4.0"], "https://example.org/ferry")
    assert [creator.name for creator in metadata.creators] == ["Harbour Lab"]
    records = list(dataset.records("train"))
    assert [record["train/id"].decode() for record in records] == [log.id for log in LOGS]
    assert [step["train/gold/votes"] for step in records[0]["train/gold"]] == [2, 1]
    assert [mark["train/marks/reason"].decode() for r in records for mark in r["train/marks"]] == [
        view.reason for log in LOGS for entry in log.gold for view in entry.perspectives
    ]


def test_a_column_that_mlcroissant_will_respell_as_numbers_is_named(tmp_path, load_croissant):
    logs = [gold_log("7", {"A1": [0]}, expected_answer="42"), gold_log("8", {"A1": [0]})]
    path, written = write("huggingface", tmp_path, logs)
    first, _ = load_croissant(path).records("train")
    assert (first["train/id"], first["train/expected_answer"]) == (b"7", b"42.0")
    [warning] = written.warnings
    assert "the values of expected_answer for numbers" in warning


def test_mlcroissant_reads_each_split(tmp_path, load_croissant):
    dataset = load_croissant(write("huggingface", tmp_path, divided("test", "dev", "train"))[0])
    for split, log in zip(("test", "validation", "train"), PLAIN, strict=True):
        assert [record[f"{split}/id"] for record in dataset.records(split)] == [log.id.encode()]


def test_missing_credits_are_warnings_and_nothing_is_invented(tmp_path, load_croissant):
    about = ABOUT.model_copy(update={"credits": Credits(title="Ferry"), "release": None})
    path, written = write("huggingface", tmp_path, PLAIN, about)
    missing = [warning.split(",")[0].split()[-1] for warning in written.warnings]
    assert missing == ["licence", "creator", "URL"]
    fields = json.loads((path / "croissant.json").read_bytes())
    assert not fields.keys() & {"license", "creator", "url", "version"}
    assert fields["citeAs"] == "@misc{ferry_2026,\n  title = {{Ferry}},\n  year = {2026}\n}"
    assert "license" not in (path / "README.md").read_text(encoding="utf-8")
    assert not load_croissant(path).metadata.issues.errors
