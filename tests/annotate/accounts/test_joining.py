"""Accepting an invitation."""

from functools import partial

import pytest
from django.test import Client

from annotate.accounts import invitations
from annotate.accounts.models import Invitation
from annotate.projects import members, services
from annotate.projects.models import Role, User
from tests.study import PASSWORD, Person, at_once, run_jobs

EVE = {"name": "eve", "password": PASSWORD, "again": PASSWORD}


def link(admin, label="Eve", **terms):
    return f"/accounts/join/{invitations.invite(admin.member, label=label, **terms)[0].secret}/"


def sign_up(address, name):
    return Client().post(address, EVE | {"name": name}).status_code


def test_a_newcomer_creates_an_account_and_lands_in_the_project(study, client):
    address = link(study.admin, role=Role.REVIEWER, screened=True)
    assert [client.get(address).status_code, client.head(address).status_code] == [200, 200]
    page = client.post(address, EVE | {"email": "eve@example.org"}, follow=True)
    assert (page.redirect_chain, page.status_code) == ([("/projects/study/", 302)], 200)
    eve = study.project.members.get(name="eve")
    assert (eve.role, eve.screening, eve.user.email) == ("reviewer", "waived", "eve@example.org")
    assert (sign_up(address, "fay"), study.outsider.pages.post(address).status_code) == (404, 404)
    assert client.post(address).url == "/projects/study/"


def test_someone_with_an_account_signs_in_and_joins_only_when_they_say_so(study, client):
    address = link(study.admin)
    credentials = {"username": "outsider", "password": PASSWORD, "next": address}
    assert "Join the project" in client.post("/accounts/login/", credentials, follow=True).text
    assert Invitation.objects.get().state == "open"
    assert client.post(address).url == "/projects/study/"
    assert (study.outsider.member.role, study.outsider.member.screened) == ("annotator", False)


def test_the_api_accepts_as_a_new_account_or_as_the_caller(study, client):
    first, second = (f"/invitations/{link(study.admin, each).split('/')[3]}/" for each in "AB")
    assert client.get(f"/api/v1{first}").json()["project"] == "Study"
    account = {"name": "eve", "password": PASSWORD}
    reply = client.post(f"/api/v1{first}", account, "application/json")
    assert reply.json() == {"project": "study", "username": "eve"}
    assert study.outsider.call("POST", second, **account).status_code == 400
    assert study.outsider.call("POST", second).json()["username"] == "outsider"


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"name": "ANN"}, "name"),
        ({"name": "two words"}, "name"),
        ({"password": "password", "again": "password"}, "password"),
        ({"email": "nonsense"}, "email"),
    ],
)
def test_a_refused_account_leaves_the_link_open(study, client, change, field):
    before = User.objects.count()
    page = client.post(link(study.admin), EVE | change)
    assert list(page.context["form"].errors) == [field]
    assert (User.objects.count(), Invitation.objects.get().state) == (before, "open")


@pytest.mark.parametrize("name", ["Eve", "eve", "Ｅve"])
def test_a_new_name_cannot_take_over_imported_labels_in_any_project(study, client, name):
    members.members_named(study.project, ["Eve"])
    other = services.create_project("Other", creator=study.admin.user)
    [elsewhere] = invitations.invite(other.members.get(), label="Eve")
    for address in (link(study.admin), f"/accounts/join/{elsewhere.secret}/"):
        assert "labels were imported" in client.post(address, EVE | {"name": name}).text
    assert study.project.members.get(name="Eve").user is None


def test_nor_can_an_existing_account(study):
    members.members_named(study.project, ["Outsider"])
    assert study.outsider.pages.post(link(study.admin)).status_code == 409
    assert not study.outsider.user.memberships.exists()


def test_a_member_or_a_site_admin_stays_as_they_are_and_the_link_stays_open(study):
    root = Person("root")
    User.objects.filter(username="root").update(is_superuser=True)
    address = link(study.admin)
    for person in (study.reviewer, study.admin, root):
        assert "already in" in person.pages.get(address).text
        person.pages.post(address, follow=True)
    assert [study.reviewer.member.role, root.member.role] == ["reviewer", "admin"]
    assert Invitation.objects.get().state == "open"


@pytest.mark.parametrize("removed", [False, True])
def test_an_invitation_lifts_no_suspension(study, removed):
    members.change_member(study.ann.member, by=None, suspended=True, removed=removed)
    assert study.ann.pages.post(link(study.admin)).status_code == 403
    assert (study.ann.member.suspended, study.ann.member.removed) == (True, removed)


def test_someone_removed_comes_back_in_the_role_of_the_invitation(study):
    old = study.join("old", Role.ADMIN)
    members.change_member(old.member, by=None, removed=True)
    old.pages.post(link(study.admin))
    assert (old.member.removed, old.member.role, old.member.screened) == (False, "annotator", False)


@pytest.mark.parametrize("fall", [{"removed": True}, {"suspended": True}, {"role": Role.REVIEWER}])
def test_the_links_of_someone_who_is_no_longer_an_admin_let_nobody_in(study, fall):
    old = study.join("old", Role.ADMIN)
    address = link(old, role=Role.ADMIN)
    members.change_member(old.member, by=None, **fall)
    old.pages.post(address)
    assert (sign_up(address, "eve"), old.member.is_admin) == (404, False)
    assert Invitation.objects.get().state == "void"
    renewed = invitations.renew(study.admin.member, Invitation.objects.get().pk)
    assert sign_up(f"/accounts/join/{renewed.secret}/", "eve") == 302


def test_a_deleted_project_takes_nobody_and_its_invitations_are_erased(study):
    sign_up(link(study.admin, "Fay"), "fay")
    address = link(study.admin)
    services.delete_project(study.project, "Study", by=None)
    assert (sign_up(address, "eve"), study.outsider.pages.post(address).status_code) == (404, 404)
    run_jobs()
    assert not Invitation.objects.exists()


def test_of_people_racing_for_one_link_exactly_one_gets_in(shared_study):
    study, address = shared_study, link(shared_study.admin)
    before, accounts = study.project.members.count(), User.objects.count()
    racers = [partial(sign_up, address, f"eve{n}") for n in range(3)]
    racers += [
        lambda pages=each.pages: pages.post(address).status_code
        for each in (study.outsider, Person("other"))
    ]
    statuses = at_once(*racers)
    assert sorted(statuses) == [302, 404, 404, 404, 404]
    assert study.project.members.count() == before + 1
    assert User.objects.count() == accounts + 1 + statuses[:3].count(302)


def test_two_people_racing_for_one_name_do_not_both_get_it(shared_study):
    other = services.create_project("Other", creator=shared_study.admin.user)
    [elsewhere] = invitations.invite(other.members.get(), label="Eve")
    statuses = at_once(
        partial(sign_up, link(shared_study.admin), "eve"),
        partial(sign_up, f"/accounts/join/{elsewhere.secret}/", "Eve"),
    )
    assert (sorted(statuses), User.objects.filter(username__iexact="eve").count()) == (
        [200, 302],
        1,
    )
