from functools import partial

import pytest
from django.test import Client

from annotate.accounts.models import ResetLink
from annotate.jobs.models import Job
from annotate.projects import members, services
from annotate.projects.models import Event, Role, User
from tests.mail_server import silent_port
from tests.study import PASSWORD, at_once, run_jobs

NEW = "a different long one"


def ask(name, **headers):
    page = Client(headers=headers).post("/accounts/reset/", {"name": name}, follow=True)
    run_jobs()
    return page.status_code, [str(message) for message in page.context.get("messages") or ()]


def use(link, password=NEW):
    return Client().post(link, {"password": password, "again": password}).status_code


def issue(study, person):
    return study.admin.call("POST", f"members/{person.member.pk}/reset-link/")


def set_email(person, email, password=PASSWORD):
    return person.call("PUT", "/account/", email=email, password=password)


def has_password(person, password):
    return User.objects.get(pk=person.user.pk).check_password(password)


@pytest.fixture
def ann(study):
    assert set_email(study.ann, "ann@example.org").json()["email"] == "ann@example.org"
    return study.ann


@pytest.mark.parametrize("name", ["Ann", "ANN@example.org"])
def test_an_emailed_link_works_once_and_ends_every_other_way_in(ann, mail_server, stored, name):
    ask(name, host="localhost")
    [letter] = mail_server.letters
    assert letter.recipients == ["ann@example.org"]
    assert letter.link.startswith("https://labels.example.org/accounts/reset/")
    assert letter.link.split("/")[-2] not in stored()
    assert Client().get(letter.link).status_code == 200
    assert [use(letter.link, "password"), use(letter.link), use(letter.link)] == [200, 302, 404]
    assert has_password(ann, NEW)
    assert ann.pages.get("/").url.startswith("/accounts/login/")
    assert ann.call("GET", "/account/").status_code == 401
    assert Event.objects.first().text == "Reset their password with an emailed link."


def test_the_answers_and_the_limit_are_the_same_with_or_without_an_account(ann, mail_server):
    known, no_address, unknown = ([ask(name) for _ in range(4)] for name in ("ann", "bob", "zed"))
    assert known == no_address == unknown
    assert [status for status, _ in known] == [200, 200, 200, 429]
    assert len(mail_server.letters) == 3


def test_an_email_that_cannot_be_sent_is_tried_again(ann, mail_server, settings, client):
    settings.EMAIL_TIMEOUT = 0.1
    with silent_port() as settings.EMAIL_PORT:
        assert client.post("/api/v1/resets/", {"name": "ann"}).status_code == 202
        run_jobs()
    job = Job.objects.get(kind="accounts.mail_reset")
    assert (job.attempts, job.error) == (3, "The mail server did not answer properly.")


@pytest.mark.parametrize("since", ["an hour", "a new password", "a new address"])
def test_an_emailed_link_ends_after(ann, mail_server, later, since):
    ask("ann")
    if since == "an hour":
        later(hours=1)
    elif since == "a new address":
        set_email(ann, "other@example.org")
    else:
        ann.user.set_password("yet another long one")
        ann.user.save()
    assert (use(mail_server.letters[0].link), has_password(ann, NEW)) == (404, False)


def test_an_account_without_a_password_cannot_get_one_by_email(ann, mail_server):
    User.objects.filter(username="ann").update(password="!")
    ask("ann")
    assert mail_server.letters == []


def test_without_mail_the_page_says_to_ask_an_admin(ann, client):
    assert "Ask your project’s admin" in client.get("/accounts/reset/").text
    assert client.post("/api/v1/resets/", {"name": "ann"}).status_code == 409


def test_an_address_changes_only_with_the_password(ann):
    assert set_email(ann, "nonsense").status_code == 400
    guesses = [set_email(ann, "eve@example.org", "a guess").status_code for _ in range(6)]
    assert guesses == [400] * 5 + [429]
    assert ann.call("GET", "/account/").json()["email"] == "ann@example.org"


def test_an_admins_link_is_audited_and_replaces_the_one_before(study, client):
    page = f"/projects/study/members/{study.ann.member.pk}/"
    assert f'action="{page}reset-link/"' in study.admin.pages.get(page).text
    old = study.admin.pages.post(f"{page}reset-link/").context["link"]
    secret = issue(study, study.ann).json()["link"].split("/")[-2]
    event = study.project.events.first()
    assert (event.actor, event.text) == ("admin", "Issued a password reset link for ann.")
    assert use(old) == 404
    assert client.post(f"/api/v1/resets/{secret}/", {"password": NEW}).status_code == 204
    assert has_password(study.ann, NEW)


def make_site_admin(person):
    User.objects.filter(pk=person.user.pk).update(is_superuser=True)


def join_another_project(person):
    return members.add_member(services.create_project("Other"), person.user, Role.ADMIN, by=None)


def leave_another_project(person):
    there = members.add_member(services.create_project("Other"), person.user, "annotator", by=None)
    members.change_member(there, by=None, removed=True)


@pytest.mark.parametrize("reach", [make_site_admin, join_another_project, leave_another_project])
def test_an_admin_cannot_reset_an_account_that_reaches_further(study, reach):
    earlier = issue(study, study.ann).json()["link"]
    reach(study.ann)
    assert (issue(study, study.ann).status_code, use(earlier)) == (403, 404)
    assert has_password(study.ann, PASSWORD)
    make_site_admin(study.admin)
    assert use(issue(study, study.ann).json()["link"]) == 302


@pytest.mark.parametrize(
    ("standing", "status"),
    [({}, 201), ({"role": Role.REVIEWER}, 403), ({"suspended": True}, 403)],
)
def test_only_a_working_admin_of_the_other_project_may(study, standing, status):
    other = join_another_project(study.ann).project
    there = members.add_member(other, study.admin.user, Role.ADMIN, by=None)
    members.change_member(there, by=None, **standing)
    assert issue(study, study.ann).status_code == status


def test_a_link_ends_when_its_admin_is_removed(study):
    link = issue(study, study.ann).json()["link"]
    study.join("next", Role.ADMIN)
    members.change_member(study.admin.member, by=None, removed=True)
    assert use(link) == 404


def test_there_is_no_link_for_oneself_the_removed_or_a_name_on_a_sheet(study):
    sheet = members.members_named(study.project, ["Eve"])["Eve"]
    removed = members.change_member(study.ann.member, by=None, removed=True)
    for member in (study.admin.member, removed, sheet):
        assert study.admin.call("POST", f"members/{member.pk}/reset-link/").status_code == 409
    assert not ResetLink.objects.exists()


def test_of_two_racing_for_one_link_one_sets_the_password(shared_study):
    link = issue(shared_study, shared_study.ann).json()["link"]
    passwords = [f"{NEW} {n}" for n in range(4)]
    statuses = at_once(*(partial(use, link, password) for password in passwords))
    assert sorted(statuses) == [302, 404, 404, 404]
    assert has_password(shared_study.ann, passwords[statuses.index(302)])
