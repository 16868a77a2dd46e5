import pytest

from annotate.labeling import trials
from annotate.labeling.models import Annotation, Exposure, Return
from annotate.projects import members, services
from annotate.projects.models import Project, Role


@pytest.fixture
def number(study, add_logs, work):
    add_logs(2)
    return work(study.ann, 1, 2, reason="Thin")


def page_of(number):
    return f"/projects/study/dashboard/annotations/{number}/"


def waiting(study):
    return study.reviewer.call("GET", "returns/").json()["results"]


def test_a_return_waits_until_its_author_submits_and_both_versions_show(study, number):
    reply = study.reviewer.pages.post(page_of(number), {"comment": " Say more\r\n"}, follow=True)
    assert "It is returned" in reply.text
    assert [(each["id"], each["obstacle"]) for each in waiting(study)] == [(number, None)]
    study.set(guidelines="Be thorough.")
    study.ann.pages.post("/projects/study/guidelines/", {"version": 2})
    own = study.ann.claim()
    study.ann.call("PUT", f"{own}marks/1/", reason="Thorough", decisive=True)
    study.ann.call("DELETE", f"{own}marks/2/")
    study.ann.mark(own, 3)
    assert "Thorough" not in study.reviewer.pages.get(page_of(number)).text
    study.ann.call("POST", f"{own}submit/")

    assert waiting(study) == []
    first, second = study.reviewer.call("GET", f"submitted-annotations/{number}/").json()[
        "versions"
    ]
    assert [mark["reason"] for mark in first["marks"]] == ["Thin", "Thin"]
    assert [each["comment"] for each in first["returns"]] == [" Say more\n"]
    assert (first["revised_on_request"], first["guidelines_version"], first["changes"]) == (
        False,
        1,
        None,
    )
    assert (second["revised_on_request"], second["guidelines_version"]) == (True, 2)
    edits = [
        {"field": "reason", "before": "Thin", "after": "Thorough"},
        {"field": "decisive", "before": False, "after": True},
    ]
    assert second["changes"] == [
        {"step": 1, "kind": "edited", "fields": edits},
        {"step": 2, "kind": "unmarked", "fields": []},
        {"step": 3, "kind": "marked", "fields": []},
    ]
    text = study.reviewer.pages.get(page_of(number)).text
    assert all(part in text for part in ("Thorough", "Thin", "Say more", "revised on request"))


def test_a_review_shows_no_peer(study, number, work):
    work(study.bob, 1, reason="BOBS-REASON")
    for path in (page_of(number), f"/api/v1/projects/study/submitted-annotations/{number}/"):
        text = study.reviewer.pages.get(path).text
        assert "Thin" in text and "BOBS-REASON" not in text


def test_a_blind_reviewer_must_confirm_first(study, number):
    rae = study.join("rae", Role.REVIEWER)
    for reply in (
        rae.pages.get(page_of(number)),
        rae.pages.post(page_of(number), {"comment": "x"}),
    ):
        assert "Stay blind" in reply.text and "Thin" not in reply.text
    refused = rae.call("POST", f"submitted-annotations/{number}/return/", comment="Say more")
    assert refused.json()["code"] == "confirmation_needed"
    assert not Exposure.objects.exists() and not Return.objects.exists()
    reply = rae.call(
        "POST", f"submitted-annotations/{number}/return/", comment="Say more", confirmed=True
    )
    assert reply.json()["returned"] and Exposure.objects.get().member == rae.member


def test_drafts_trials_and_other_projects_cannot_be_reviewed(study, number):
    [trial] = trials.open_trial(study.newcomer.member, [study.log("log1")])
    study.newcomer.call("POST", f"/annotations/{trial.pk}/submit/")
    services.create_project("Other", creator=study.admin.user)
    paths = [page_of(trial.pk), page_of(study.bob.claim().split("/")[2])]
    paths += [
        page_of(number).replace("study", "other"),
        f"/api/v1/projects/other/submitted-annotations/{number}/",
    ]
    assert {study.admin.pages.get(path).status_code for path in paths} == {404}
    assert not Exposure.objects.exists()


@pytest.mark.parametrize("cause", ["may not label", "archived"])
def test_a_refused_return_keeps_the_comment(study, number, cause):
    if cause == "archived":
        Project.objects.update(state="archived")
    else:
        members.change_member(study.ann.member, by=None, suspended=True)
    text = study.reviewer.pages.get(page_of(number)).text
    assert "It cannot be returned" in text and "<textarea" not in text
    text = study.reviewer.pages.post(page_of(number), {"comment": "My long comment"}).text
    assert cause in text and "My long comment</textarea>" in text
    assert (
        study.reviewer.call(
            "POST", f"submitted-annotations/{number}/return/", comment="x"
        ).status_code
        == 409
    )
    assert not Return.objects.exists() and Annotation.objects.get().state == "submitted"


def test_a_return_needs_a_comment_and_is_made_once(study, number):
    assert (
        "Say what the author" in study.reviewer.pages.post(page_of(number), {"comment": " "}).text
    )
    for _ in range(2):
        study.reviewer.pages.post(page_of(number), {"comment": "Say more"})
    assert Return.objects.get().comment == "Say more"


def test_a_return_that_cannot_be_answered_says_why(study, number):
    study.reviewer.call("POST", f"submitted-annotations/{number}/return/", comment="Say more")
    members.change_member(study.ann.member, by=None, suspended=True)
    assert "may not label" in waiting(study)[0]["obstacle"]
