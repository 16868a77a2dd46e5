"""Releases and formats on the command line, and the way into another installation."""

import hashlib
import zipfile

import pytest

from tests.installation import FIXTURES, Installation
from tests.real_data import REAL_DATA, needs_real_data
from tests.scripted_model import ScriptedModel

CREDITS = ("--creator", "The Ferry Lab", "--licence", "MIT", "--url", "https://example.org/")


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("released")) as installation:
        installation.run("import", "sample", FIXTURES / "logs.jsonl")
        installation.run("import-labels", "sample", FIXTURES / "labels.csv")
        with ScriptedModel() as model:
            env = {"RASHOMON_MERGE_MODEL": "openai:x", "RASHOMON_MERGE_BASE_URL": model.url}
            installation.run("merge", "sample", **env)
        installation.sums = installation.run(
            "release", "sample", "v1", "--partition", "60/20/20", *CREDITS
        )
        yield installation


def export(installation, name, *options, project="sample"):
    installation.run("export", project, "--output", name, *options)
    return installation.folder / name


def test_a_release_is_written_as_a_zip_or_a_folder_with_the_checksum_that_was_printed(sample):
    options = ("--release", "v1", "--format", "huggingface")
    archive, folder = export(sample, "hf.zip", *options), export(sample, "new/hf", *options)
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    assert f"{digest}  sample-v1-huggingface.zip\n" in sample.sums
    assert (folder / "README.md").read_bytes() == zipfile.ZipFile(archive).read("README.md")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["export", "sample", "--output", "home", "--format", "mp-bench"], "is in the way"),
        (["export", "sample", "--output", "home", "--format", "csv"], "is a folder"),
        (["export", "sample", "--output", "x", "--release", "v9"], "It has: v1."),
        (["release", "sample", "v1"], "releases never change"),
    ],
)
def test_a_refusal_is_one_plain_message_and_writes_nothing(sample, arguments, message):
    before = set(sample.folder.iterdir())
    done = sample.attempt(*arguments)
    assert (done.returncode, done.stderr.count("\n"), message in done.stderr) == (1, 1, True)
    assert set(sample.folder.iterdir()) == before


def test_another_installation_gives_the_same_bytes_with_the_merges_and_no_model(
    sample, installation
):
    gold = export(sample, "live.jsonl", "--min-annotators", "1")
    assert b'"method":"model"' in gold.read_bytes()
    installation.run("import", "copy", gold)
    again = export(installation, "again.jsonl", "--min-annotators", "1", project="copy")
    assert again.read_bytes() == gold.read_bytes()
    assert "21 duplicates" in installation.run("import-labels", "copy", gold)


@needs_real_data
def test_the_real_gold_survives_the_round_trip_and_missing_credits_are_a_warning(installation):
    installation.run("import", "real", REAL_DATA / "who-and-when")
    installation.run("import-labels", "real", REAL_DATA / "two-teams.csv")
    gold = export(installation, "gold.jsonl", "--min-annotators", "2", project="real")
    installation.run("import", "copy", gold)
    again = export(installation, "again.jsonl", "--min-annotators", "2", project="copy")
    assert again.read_bytes() == gold.read_bytes()

    options = ("--format", "huggingface", "--min-annotators", "2")
    done = installation.attempt("export", "real", "--output", "hf", *options)
    assert (done.returncode, "warning: " in done.stderr, "licence" in done.stderr) == (
        0,
        True,
        True,
    )
