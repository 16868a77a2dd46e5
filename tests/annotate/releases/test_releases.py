import csv
import hashlib
import io
import re
import sys
import zipfile
from functools import partial

import pyarrow.parquet
import pytest
from django.core.files.storage import default_storage

from annotate.jobs.models import Job
from annotate.projects.models import Member
from annotate.releases import files, freezing
from annotate.releases.models import Release
from attribution import load_release, measure_agreement
from attribution.datasets import FORMATS
from tests.annotate.gold.deeds import do, points
from tests.releasing import CREDITS, fetch, freeze, released
from tests.study import a_log, at_once, run_jobs


def test_later_edits_never_change_a_release_in_any_format(example):
    facts = freeze(example)
    before = {format: fetch(example, format=format) for format in FORMATS}
    assert {file["format"]: file["sha256"] for file in facts["files"]} == {
        format: hashlib.sha256(data).hexdigest() for format, data in before.items()
    }

    example.admin.call("PATCH", "assignment/", logs=["one"], extra_opinions=1)
    example.dee.label(0)
    example.admin.call("PUT", f"members/{example.ann.member.pk}/left-out/", left_out=True)
    example.admin.call("PATCH", "", name="Renamed", guidelines="Other")
    example.researcher.call("PATCH", "credits/", licence="MIT")
    run_jobs()
    assert {format: fetch(example, format=format) for format in FORMATS} == before
    assert example.researcher.call("GET", "releases/v1/").json() == facts


def test_a_release_says_what_it_holds_and_how_it_was_made(example):
    example.ann.member.annotations.update(active_seconds=1800)
    Member.objects.filter(name="ann").update(screening="passed")
    example.add_labels("one,elsewhere,1,,r\n")
    facts = freeze(example, notes="The first")
    assert facts["totals"] | {"notes": facts["notes"]} == {
        **{"logs": 1, "annotations": 4, "steps": 6, "approved": 0, "unreviewed": 6, "stale": 0},
        **{"train": 0, "dev": 0, "test": 0, "notes": "The first"},
    }
    study = facts["about"]["study"]
    assert study["people"] == {"passed": 1, "cleared": 0, "waived": 2, "unscreened": 1}
    assert (study["hours"], study["timed_annotations"], study["imported_annotations"]) == (
        0.5,
        1,
        1,
    )
    assert study["left_out"] == {"fewer than 3 annotations": 1}


def test_no_format_names_an_annotator(study, tmp_path):
    study.add_logs("one")
    for name in ("Zebulon", "Quentin", "Xanthe"):
        study.join(name).label(1, reason="Wrong", ideal_action="Better")
    freeze(study)
    for format in FORMATS:
        data = fetch(study, format=format)
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            data = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
        if format == "parquet":
            data = str(pyarrow.parquet.read_table(io.BytesIO(data)).to_pylist()).encode()
        assert b"Wrong" in data, format
        assert not re.search(b"Zebulon|Quentin|Xanthe", data), format


def test_the_checksums_are_those_of_the_downloads_under_their_names(example):
    freeze(example)
    lines = example.researcher.call("GET", "releases/v1/checksums/").text.splitlines()
    reply = example.researcher.call("GET", "releases/v1/files/huggingface/")
    name = reply["Content-Disposition"].split('"')[1]
    assert f"{hashlib.sha256(reply.getvalue()).hexdigest()}  {name}" in lines
    assert (name, len(lines)) == ("study-v1-huggingface.zip", len(FORMATS))


def test_partitions_keep_one_tasks_logs_together(study):
    study.add_logs(*(a_log(f"log{n}", task_id=f"task{n // 3}") for n in range(30)))
    study.add_labels("".join(f"log{n},x,1,,r\n" for n in range(30)))
    totals = freeze(study, min_annotators=1, partitioning={"seed": 7})["totals"]
    assert [totals[name] for name in ("train", "dev", "test")] == [21, 3, 6]
    assert len({(log["task_id"], log["partition"]) for log in released(study)}) == 10
    freeze(study, "v2", min_annotators=1, partitioning={"seed": 7})
    assert fetch(study, "v2") == fetch(study, "v1")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"name": "V1"}, "releases never change"),
        ({"name": "../v2"}, "letters, digits"),
        ({"name": "v2", "min_annotators": 4}, "no log has 4"),
        ({"name": "v2", "partitioning": {}}, "3 partitions need as many tasks"),
        ({"name": "v2", "partitioning": {"train": 1}}, "add up to 100"),
    ],
)
def test_a_release_that_cannot_be_made_says_why(example, options, cause):
    freeze(example)
    assert cause in example.researcher.call("POST", "releases/", **options).json()["detail"]
    assert Release.objects.count() == 1


def test_a_release_needs_its_credits(example):
    example.researcher.call("PATCH", "credits/", creator="Us")
    refusal = example.researcher.call("POST", "releases/", name="v1").json()
    assert (refusal["code"], refusal["missing"]) == ("no_credits", ["licence", "url"])
    reply = example.researcher.call("PATCH", "credits/", url="javascript:alert(1)", licence="MIT")
    assert list(reply.json()["fields"]) == ["url"]
    assert example.researcher.call("GET", "credits/").json()["licence"] == ""


def test_before_freezing_the_page_shows_what_is_not_ready(example):
    example.dee.label(2)
    example.ann.call("POST", f"/annotations/{example.ann.member.annotations.get().pk}/revise/")
    ready = example.researcher.call("GET", "readiness/?min_annotators=1").json()
    names = ("logs", "incomplete", "being_revised", "steps", "unreviewed", "credits_missing")
    assert [ready[name] for name in names] == [2, 1, 1, 6, 6, ["creator", "licence", "url"]]
    page = example.researcher.pages.get("/projects/study/new-release/").text
    assert "1 log: fewer than 3 annotations" in page
    assert "Unreviewed: 5 gold steps" in page


def test_a_failed_freeze_releases_nothing_and_frees_its_name(example, monkeypatch):
    def fill_the_disk(release, progress):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(files, "write_missing", fill_the_disk)
        facts = freeze(example)
    assert (facts["frozen_at"], facts["files"], example.log("one").released) == (None, [], False)
    assert "No space left" in facts["error"]
    assert example.researcher.call("GET", "releases/v1/files/jsonl/").status_code == 409
    assert freeze(example)["frozen_at"]


def test_its_job_changes_nothing_when_it_runs_twice(example):
    facts = freeze(example)
    example.add_labels("one,elsewhere,1,,r\n")
    freezing.freeze(Release.objects.get(), lambda done: None)
    assert example.researcher.call("GET", "releases/v1/").json() == facts


def test_a_double_click_makes_one_release(shared_study):
    study = shared_study
    study.add_logs("one")
    study.ann.label(1)
    study.researcher.call("PATCH", "credits/", **CREDITS)
    ask = partial(study.researcher.call, "POST", "releases/", name="v1", min_annotators=1)
    assert sorted(reply.status_code for reply in at_once(ask, ask, ask)) == [202, 400, 400]
    assert Job.objects.filter(kind="releases.freeze").count() == 1


def test_a_format_whose_extra_was_missing_is_written_later_from_the_frozen_copy(
    example, monkeypatch
):
    freeze(example, "whole")
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "pyarrow", None)
        patch.setitem(sys.modules, "pyarrow.parquet", None)
        assert "parquet" not in [file["format"] for file in freeze(example)["files"]]
        refusal = example.researcher.call("GET", "releases/v1/files/parquet/").json()
        assert (refusal["code"], "pip install" in refusal["detail"]) == ("missing_extra", True)
    example.add_labels("one,elsewhere,1,,r\n")
    assert example.researcher.call("POST", "releases/v1/files/").status_code == 202
    run_jobs()
    tables = (
        pyarrow.parquet.read_table(io.BytesIO(fetch(example, name, "parquet")))
        for name in ("v1", "whole")
    )
    assert next(tables).to_pylist() == next(tables).to_pylist()


def test_a_format_that_would_hold_nothing_says_why(study):
    study.add_logs("one")
    study.ann.label()
    freeze(study, min_annotators=1)
    refusal = study.researcher.call("GET", "releases/v1/files/who-and-when/").json()
    assert (refusal["code"], "nobody marked a step" in refusal["detail"]) == ("empty", True)
    assert "It would hold no log" in study.researcher.pages.get("/projects/study/releases/v1/").text


def test_a_released_log_is_revised_only_when_a_reviewer_asks(example):
    freeze(example)
    annotation = example.ann.member.annotations.get().pk
    assert (
        example.ann.call("POST", f"/annotations/{annotation}/revise/").json()["code"] == "settled"
    )
    example.reviewer.call("POST", f"submitted-annotations/{annotation}/return/", comment="More")
    assert example.ann.mark(f"/annotations/{annotation}/", 5, reason="Fuller").status_code == 200


def test_freezing_costs_no_blindness_and_downloading_does(example):
    lead = example.join("lead", "admin")
    example.admin.call("PATCH", "assignment/", logs=["one"], extra_opinions=1)
    example.researcher.call("PATCH", "credits/", **CREDITS)
    lead.call("POST", "releases/", name="v1")
    run_jobs()
    assert "/files/jsonl/" not in lead.pages.get("/projects/study/releases/v1/").text
    assert lead.call("GET", "releases/v1/files/csv/").json()["code"] == "confirmation_needed"
    assert not lead.member.exposures.exists()
    assert lead.call("POST", "releases/v1/files/csv/").status_code == 200
    assert lead.call("POST", "next/").json()["log"] == "unread"


def test_a_release_describes_what_it_holds_even_if_labels_change_as_it_is_written(
    example, monkeypatch
):
    store = files.store

    def store_and_leave_out(*arguments):
        store(*arguments)
        example.admin.call("PUT", f"members/{example.cy.member.pk}/left-out/", left_out=True)

    monkeypatch.setattr(files, "store", store_and_leave_out)
    study = freeze(example)["about"]["study"]
    assert released(example)[0]["annotators"] == ["A04", "A05", "A06"]
    assert (study["people"]["waived"], study["left_out_annotators"]) == (3, {})


def test_layouts_with_no_review_state_warn_of_stale_texts(example):
    do(example.reviewer, "edit", **points("Ours"))
    example.add_labels("one,elsewhere,5,,A new view\n")
    warned = {f["format"] for f in freeze(example)["files"] if "stale" in " ".join(f["warnings"])}
    assert warned >= {"mp-bench", "who-and-when"}


def test_a_damaged_release_is_not_written_in_further_formats(example):
    freeze(example)
    release = Release.objects.get()
    release.files.filter(format="csv").delete()
    with default_storage.open(release.files.get(format="jsonl").path, "ab") as stream:
        stream.write(b"\n")
    example.researcher.call("POST", "releases/v1/files/")
    run_jobs()
    assert "is damaged" in example.researcher.call("GET", "releases/v1/").json()["error"]


def test_the_agreement_page_can_be_narrowed_to_the_logs_of_a_release(example, tmp_path):
    example.add_labels("unread,x,1,,r\nunread,y,2,,r\n")
    freeze(example)
    (tmp_path / "v1.jsonl").write_bytes(fetch(example))
    alpha = measure_agreement(load_release(tmp_path / "v1.jsonl")).alpha.value
    assert example.researcher.call("GET", "agreement/").json()["alpha"]["value"] != alpha
    table = "agreement/pictures/statistics.csv?min_annotators=3"
    example.researcher.call("GET", table)
    run_jobs()
    rows = csv.DictReader(io.StringIO(example.researcher.call("GET", table).text.lstrip("\ufeff")))
    assert [float(row["value"]) for row in rows if "alpha" in row["measure"]] == [alpha]


def test_the_page_freezes_only_what_it_has_shown_and_keeps_what_was_entered(example):
    example.dee.label(2)
    example.researcher.call("PATCH", "credits/", **CREDITS)
    form = {"name": "v1", "train": 70, "dev": 10, "test": 20, "seed": 42, "min_annotators": 1}
    post = partial(example.researcher.pages.post, "/projects/study/new-release/")
    page = post(form | {"shown": 3}).text
    assert ("2 logs, with" in page, 'value="42"' in page, Release.objects.count()) == (
        True,
        True,
        0,
    )
    post(form | {"shown": 1})
    run_jobs()
    assert len(released(example)) == 2
