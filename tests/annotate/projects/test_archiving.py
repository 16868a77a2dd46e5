import pytest

from annotate.refusals import Conflict


@pytest.fixture
def draft(study):
    study.add_logs("one")
    study.submitted = study.bob.label(1)
    draft = study.ann.claim()
    study.admin.pages.post("/projects/study/state/", {"state": "archived"})
    study.project.refresh_from_db()
    return draft


def test_an_archived_project_takes_no_change(study, draft):
    refused = [
        study.cy.call("POST", "next/"),
        study.ann.call("POST", f"{draft}submit/"),
        study.ann.call("POST", f"{draft}skip/", reason="No"),
        study.bob.call("POST", f"{study.submitted}revise/"),
        study.admin.call("PATCH", "", annotators_per_log=1),
        study.admin.call("PATCH", "assignment/", logs=["one"], retired=True),
        study.admin.call("PUT", f"members/{study.bob.member.pk}/left-out/", left_out=True),
    ]
    assert [reply.json()["code"] for reply in refused] == ["archived"] * len(refused)
    with pytest.raises(Conflict, match="archived"):
        study.add_logs("two")


def test_it_can_still_be_read_downloaded_and_opened_to_a_reader(study, draft):
    assert len(study.researcher.gold(min_annotators=1)) == 1
    assert (
        study.admin.call("POST", "members/", name="outsider", role="researcher").status_code == 201
    )
    assert "is archived" in study.outsider.pages.get("/projects/study/logs/").text


def test_what_was_being_typed_is_saved_and_can_be_submitted_after_reopening(study, draft):
    assert study.ann.mark(draft, 3).status_code == 200
    assert "archived" in study.ann.call("GET", draft).json()["hindrance"]
    study.admin.call("PATCH", "", state="active")
    assert study.ann.call("POST", f"{draft}submit/").json()["marks"][0]["step"] == 3
