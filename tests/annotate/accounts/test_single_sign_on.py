"""Against a real OpenID provider."""

from urllib.parse import parse_qs, urlsplit

import httpx2
import pytest
from django.test import Client

from annotate.accounts import invitations, oidc, resets
from annotate.accounts.models import Identity, Invitation
from annotate.projects import members
from annotate.projects.models import User
from tests.mail_server import silent_port
from tests.oidc_provider import oidc_provider

PUBLIC = "https://labels.example.org"


@pytest.fixture(scope="module")
def running_provider():
    with oidc_provider(f"{PUBLIC}/accounts/sso/callback/") as provider:
        provider.add("e-1", preferred_username="eve", email="eve@example.org")
        provider.add("a-1", preferred_username="ann", email="ann@example.org", email_verified=True)
        yield provider


@pytest.fixture(autouse=True)
def provider(running_provider, settings):
    settings.PUBLIC_URL = PUBLIC
    for name, value in running_provider.settings.items():
        setattr(settings, name, value)
    return running_provider


def way_back(client, answer, start="/accounts/sso/", **form):
    """Where the provider sends the browser, once it has been given this answer."""
    address = client.post(start, form).context["address"]
    return httpx2.post(address, data=answer).headers["Location"].removeprefix(PUBLIC)


def through(client, sub, *start, **form):
    return client.get(way_back(client, {"sub": sub}, *start, **form))


def connect(person, sub):
    return through(person.pages, sub, "/accounts/sso/connect/")


def who(client):
    return client.get("/api/v1/account/").json().get("username")


@pytest.fixture
def secret(study):
    return invitations.invite(study.admin.member, label="Eve")[0].secret


def test_an_invitation_gives_a_newcomer_an_account_with_no_password(study, client, secret, stored):
    back = way_back(client, {"sub": "e-1"}, invitation=secret)
    assert secret not in stored()
    link = client.get(back).url
    assert client.get(link).context["form"].initial == {"name": "eve"}
    assert client.post(link, {"name": "eve"}).url == "/projects/study/"
    assert Invitation.objects.get().accepted_by.name == who(client) == "eve"
    assert not User.objects.get(username="eve").has_usable_password()
    assert client.post("/accounts/sso/disconnect/").status_code == 409
    again = Client()
    assert through(again, "e-1", next="/projects/study/work/").url == "/projects/study/work/"
    assert who(again) == "eve"


def test_a_newcomer_cannot_take_a_name_that_has_an_account_or_labels(study, client, secret):
    members.members_named(study.project, ["Eve"])
    link = through(client, "a-1", invitation=secret).url
    for name in ("ann", "eve"):
        assert list(client.post(link, {"name": name}).context["form"].errors) == ["name"]
    assert (who(client), Identity.objects.count()) == (None, 0)


def test_a_link_revoked_on_the_way_makes_no_account(study, client, secret):
    link = through(client, "e-1", invitation=secret).url
    invitations.revoke(study.admin.member, Invitation.objects.get().pk)
    assert (client.post(link, {"name": "eve"}).status_code, Identity.objects.count()) == (404, 0)


def test_a_matching_name_and_verified_address_open_no_account_and_make_none(study, client):
    User.objects.filter(username="ann").update(email="ann@example.org")
    before = User.objects.count()
    page = through(client, "a-1")
    assert (page.status_code, "No account here is connected to ann" in page.text) == (403, True)
    assert (who(client), User.objects.count()) == (None, before)


def test_a_connected_account_signs_in_and_accepts_until_it_is_disconnected(study, client, secret):
    assert connect(study.outsider, "a-1").url == "/accounts/"
    assert through(client, "a-1", invitation=secret).url == "/projects/study/"
    assert (who(client), study.outsider.member.role) == ("outsider", "annotator")
    assert study.outsider.call("DELETE", "/account/sso/").status_code == 204
    assert through(Client(), "a-1").status_code == 403


def test_one_person_and_one_account_go_together(study):
    connect(study.ann, "a-1")
    assert [connect(study.bob, "a-1").status_code, connect(study.ann, "e-1").status_code] == [
        409
    ] * 2
    assert list(Identity.objects.values_list("user__username", "subject")) == [("ann", "a-1")]


def test_the_same_subject_at_another_provider_is_someone_else(study, client):
    study.ann.user.identities.create(issuer="https://old.example.org", subject="a-1", label="ann")
    assert through(client, "a-1").status_code == 403


def test_a_password_reset_disconnects(study, client):
    connect(study.ann, "a-1")
    resets.reset(resets.issue(study.admin.member, study.ann.member)[0], "a different long one")
    assert through(client, "a-1").status_code == 403


def test_the_way_back_works_once_and_only_in_the_browser_that_left(study, client):
    connect(study.ann, "a-1")
    back = way_back(client, {"sub": "a-1"}, next="//elsewhere.example.org/")
    assert "another browser" in Client().get(back).text
    assert client.get(back).url == "/"
    assert client.get(back).status_code == 400


def test_the_request_uses_pkce(db, client):
    asked = parse_qs(urlsplit(client.post("/accounts/sso/").context["address"]).query)
    assert asked["code_challenge_method"] == ["S256"]


def test_cancelling_gets_a_plain_page(db, client):
    back = way_back(client, {"action": "deny"})
    state = next(iter(client.session["socialaccount_states"]))
    page = client.get(f"{back}&state={state}")  # this provider leaves it out of a denial
    assert (page.status_code, "cancelled or denied" in page.text) == (400, True)


def test_a_wrong_client_secret_gets_a_plain_page_and_a_line_in_the_log(
    db, client, settings, caplog
):
    settings.OIDC_CLIENT_SECRET = "wrong"
    assert "did not answer properly" in through(client, "a-1").text
    assert "invalid_client" in caplog.text


def test_a_provider_that_hangs_gets_a_plain_page(db, client, settings):
    settings.SOCIALACCOUNT_REQUESTS_TIMEOUT = 0.1
    with silent_port() as port:
        settings.OIDC_ISSUER = f"http://127.0.0.1:{port}"
        assert "did not answer properly" in client.post("/accounts/sso/").text


@pytest.mark.parametrize("profile", [{"sub": "a-1"}, {}])
def test_a_profile_that_is_not_the_id_tokens_is_refused(study, client, monkeypatch, profile):
    connect(study.ann, "a-1")
    monkeypatch.setattr(oidc._Protocol, "_fetch_user_info", lambda *_: profile)
    assert (through(client, "e-1").status_code, who(client)) == (400, None)
