import pytest

from annotate.projects.models import Project, User
from tests.study import PASSWORD

SETTINGS = {"name": "Renamed", "annotators_per_log": 2, "guidelines": "**Read** it all"}


def test_creating_a_project_makes_its_creator_the_admin(study):
    page = study.admin.pages.post(
        "/new-project/", {"name": "渡轮 Two", "preset": "mast"}, follow=True
    )
    project = Project.objects.get(slug="渡轮-two")
    assert "Getting started" in page.text
    assert (project.members.get().is_admin, project.categories.count()) == (True, 14)


@pytest.mark.parametrize("name", ["STUDY", "???"])
def test_a_name_that_gives_no_free_address_is_refused(study, name):
    assert list(study.admin.call("POST", "/projects/", name=name).json()["fields"]) == ["name"]
    assert Project.objects.count() == 1


def test_a_site_admin_is_an_admin_of_every_project(study):
    User.objects.filter(username="outsider").update(is_superuser=True)
    assert study.outsider.call("GET", "members/").status_code == 200


def test_settings_are_saved_and_shown_to_annotators(study):
    form = SETTINGS | {"categories": "Slip | A small one\r\n\r\nStrategy", "preset": "levels"}
    study.admin.pages.post("/projects/study/settings/", form)
    project = study.ann.call("GET", "").json()
    assert [category["name"] for category in project["categories"]] == [
        *("Slip", "Strategy", "Tactics", "Execution", "Communication")
    ]
    assert (project["annotators_per_log"], project["show_expected_answer"]) == (2, False)
    assert "<strong>Read</strong> it all" in study.ann.pages.get("/projects/study/").text


def test_refused_settings_change_nothing_and_keep_what_was_typed(study):
    page = study.admin.pages.post("/projects/study/settings/", SETTINGS | {"categories": "A\na"})
    assert "listed twice" in page.text
    assert "**Read** it all" in page.text
    project = study.ann.call("GET", "").json()
    assert (project["name"], len(project["categories"])) == ("Study", 9)


def test_an_admin_adds_someone_new_who_can_then_sign_in(study, client):
    form = {"name": "eve", "password": PASSWORD, "role": "annotator", "screened": "on"}
    study.admin.pages.post("/projects/study/members/", form)
    assert client.login(username="eve", password=PASSWORD)
    assert client.post("/api/v1/projects/study/next/").status_code == 204


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"name": "outsider", "password": "taking this account over"}, "password"),
        ({"name": "eve"}, "password"),
        ({"name": "ann"}, "name"),
        ({"name": "ANN"}, "name"),
        ({"name": "outsider", "role": "owner"}, "role"),
    ],
)
def test_a_member_who_cannot_be_added_changes_nothing(study, body, field):
    before = list(User.objects.values()), study.project.members.count()
    assert list(study.admin.call("POST", "members/", **body).json()["fields"]) == [field]
    assert (list(User.objects.values()), study.project.members.count()) == before


@pytest.mark.parametrize("change", [{"removed": True}, {"role": "reviewer"}, {"suspended": True}])
def test_a_project_cannot_lose_its_last_admin(study, change):
    assert (
        study.admin.call("PATCH", f"members/{study.admin.member.pk}/", **change).status_code == 409
    )
    assert study.admin.call("GET", "members/").status_code == 200


def test_someone_who_is_brought_back_has_their_old_pseudonym(study):
    address = f"/projects/study/members/{study.ann.member.pk}/"
    study.admin.pages.post(address, {"removed": "true"})
    assert study.ann.call("GET", "").status_code == 404
    assert study.admin.call("POST", "members/", name="ann").json()["pseudonym"] == "A04"


def test_a_form_encoded_request_changes_only_the_fields_that_it_names(study):
    address = f"/api/v1/projects/study/members/{study.ann.member.pk}/"
    study.admin.call("PATCH", f"members/{study.ann.member.pk}/", removed=True)
    reply = study.admin.api.patch(address, "role=reviewer", "application/x-www-form-urlencoded")
    assert [reply.json()[name] for name in ("role", "screened", "removed")] == [
        "reviewer",
        True,
        True,
    ]


def test_an_error_can_echo_any_input(study):
    assert study.admin.call("POST", "members/", name="x", role="\ud800").status_code == 400


@pytest.mark.parametrize("change", [{"role": "annotator"}, {"suspended": True}])
def test_a_projects_admin_cannot_lock_out_a_site_admin(study, change):
    User.objects.filter(username="outsider").update(is_superuser=True)
    study.outsider.call("GET", "")
    reply = study.admin.call("PATCH", f"members/{study.outsider.member.pk}/", **change)
    assert (reply.status_code, study.outsider.member.is_admin) == (409, True)
