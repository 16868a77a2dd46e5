import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.projects import members
from annotate.projects.models import Role
from tests.study import a_file, a_log, run_jobs


@pytest.fixture
def lead(study):
    """An admin who also labels."""
    study.add_logs("one", "two")
    study.bob.label(1, reason="PEER")
    return study.join("lead", Role.ADMIN)


def test_results_are_hidden_from_an_admin_who_could_still_label(study, lead):
    reply = lead.call("GET", "results/one/")
    assert (reply.status_code, reply.json()["code"]) == (409, "confirmation_needed")
    assert lead.call("POST", "next/").json()["log"] == "one"


def test_opening_results_anyway_leaves_the_pool(study, lead):
    assert b"PEER" in lead.call("POST", "results/one/").content
    assert lead.call("POST", "next/").json()["log"] == "two"


def test_opening_results_locks_a_submitted_annotation_which_still_counts(study, lead):
    own = lead.label(2)
    assert lead.call("GET", "results/one/").status_code == 409
    assert len(lead.call("POST", "results/one/").json()["log"]["annotators"]) == 2
    assert lead.call("POST", f"{own}revise/").json()["code"] == "locked"


def test_opening_results_ends_a_revision_under_way(study, lead):
    own = lead.label(2)
    lead.call("POST", f"{own}revise/")
    lead.call("POST", "results/one/")
    assert lead.mark(own, 1).status_code == lead.call("POST", f"{own}submit/").status_code == 409


def test_opening_results_gives_a_drafts_slot_back_and_keeps_its_text(study, lead):
    study.set(annotators_per_log=2)
    own = lead.claim()
    lead.mark(own, 3, reason="Mine")
    lead.call("POST", "results/one/")
    assert lead.call("POST", f"{own}submit/").status_code == 409
    assert lead.call("GET", own).json()["marks"][0]["reason"] == "Mine"
    assert study.ann.call("POST", "next/").json()["log"] == "one"


def test_a_download_asks_first_and_exposes_only_the_logs_in_it(study, lead):
    refused = lead.call("POST", "exports/", min_annotators=1)
    assert (refused.status_code, refused.json()["logs"]) == (409, 1)
    assert not lead.member.exposures.exists()

    assert [log["id"] for log in lead.gold(min_annotators=1, confirmed=True)] == ["one"]
    assert lead.call("POST", "next/").json()["log"] == "two"


def test_a_log_labelled_after_a_download_was_asked_for_stays_out_of_it(study, lead):
    started = lead.call("POST", "exports/", min_annotators=1, confirmed=True).json()
    study.bob.label(4, reason="LATER")
    run_jobs()
    assert b"LATER" not in lead.call("GET", f"exports/{started['id']}/file/").getvalue()
    assert lead.call("GET", f"exports/{started['id']}/").json()["contents"] == {
        "logs": 1,
        "left_out": {"completed after the export was asked for": 1},
        "left_out_annotators": {},
        "warnings": [],
    }


def test_what_someone_saw_before_being_screened_is_never_offered_to_them(study, lead):
    assert study.researcher.call("GET", "results/one/").status_code == 200
    members.change_member(study.researcher.member, by=None, role=Role.ANNOTATOR, screened=True)
    assert study.researcher.call("POST", "next/").json()["log"] == "two"


def test_a_complete_log_opens_freely_and_stays_closed_to_that_person(study, lead):
    study.set(annotators_per_log=1)
    assert lead.call("GET", "results/one/").status_code == 200
    study.set(annotators_per_log=3)
    assert lead.call("POST", "next/").json()["log"] == "two"


def test_totals_and_plain_logs_expose_nobody(study, lead):
    for page in ("", "results/", "logs/", f"logs/{study.log('one').pk}/"):
        assert lead.pages.get(f"/projects/study/{page}").status_code == 200
    assert lead.counted("agreement/").status_code == 200
    assert not lead.member.exposures.exists()


def test_whoever_uploads_a_label_sheet_has_seen_it(study, lead):
    sheet = a_file("sheet.csv", "log,annotator,step\none,x,1\n")
    unconfirmed = study.load("labels", sheet, uploader=lead.member)
    assert (unconfirmed.imported, lead.member.exposures.count()) == (0, 0)
    assert "confirm" in unconfirmed.problems[-1].cause

    assert study.load("labels", sheet, uploader=lead.member, confirmed=True).imported == 1
    assert lead.call("POST", "next/").json()["log"] == "two"


@pytest.mark.parametrize("shown", [True, False])
def test_the_expected_answer_follows_the_projects_setting(study, shown):
    study.set(show_expected_answer=shown)
    study.add_logs(a_log("one", expected_answer="FORTY-TWO", metadata={"truth": "FORTY-TWO"}))
    workspace = study.ann.pages.post("/projects/study/next/", follow=True)
    assert (b"FORTY-TWO" in workspace.content) == shown
    assert (b"FORTY-TWO" in study.ann.call("GET", "logs/one/").content) == shown


def test_an_annotator_reads_only_the_logs_given_to_them(study, lead):
    study.ann.claim()
    assert study.ann.call("GET", "logs/one/").status_code == 200
    assert study.ann.call("GET", "logs/two/").status_code == 404


def test_a_copy_of_a_log_that_someone_has_seen_is_not_offered_to_them(study, lead):
    study.add_logs(a_log("one") | {"id": "earlier copy"})
    lead.call("POST", "results/one/")
    study.add_logs(a_log("one") | {"id": "later copy"})
    lead.label()
    assert lead.call("POST", "next/").status_code == 204


@pytest.mark.parametrize(("split", "status", "exposed"), [("typo", 400, []), ("DEV", 200, ["dev"])])
def test_scoring_exposes_only_the_logs_that_it_scores(study, lead, split, status, exposed):
    study.add_logs(a_log("dev", split="dev"))
    study.add_labels("dev,x,1,,r\n")
    run = SimpleUploadedFile("run.jsonl", b'{"log": "dev", "steps": [{"step": 1}]}')
    body = {"files": run, "split": split, "min_annotators": 1, "confirmed": True}
    assert lead.api.post("/api/v1/projects/study/score/", body).status_code == status
    assert [exposure.log.name for exposure in lead.member.exposures.all()] == exposed


def test_a_label_anywhere_in_the_metadata_does_not_reach_annotators(study):
    metadata = {"labels": ["HINT"], "runs": [{"mistake_reason": "HINT", "seed": "KEPT"}]}
    assert study.add_logs(a_log("one", metadata=metadata)).warnings == 2
    page = study.ann.pages.post("/projects/study/next/", follow=True).text
    assert ("HINT" in page, "KEPT" in page) == (False, True)
