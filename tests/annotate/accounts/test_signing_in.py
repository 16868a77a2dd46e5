import pytest
from django.test import Client

from annotate.accounts import first_admin
from annotate.accounts.models import Token
from annotate.accounts.tokens import issue_token
from annotate.projects.models import User
from tests.study import PASSWORD

FIRST = {"name": "ada", "password": PASSWORD, "again": PASSWORD}


def test_the_setup_link_creates_one_site_admin_and_then_stops_working(db, client):
    link = f"/accounts/setup/{first_admin.setup_token()}/"
    assert client.post(link, FIRST, follow=True).context["user"].is_superuser
    assert Client().post(link, FIRST | {"name": "eve"}).status_code == 404
    assert (User.objects.count(), first_admin.setup_token()) == (1, None)


def test_a_made_up_setup_link_does_not_work(db, client):
    assert client.post("/accounts/setup/guess/", FIRST).status_code == 404
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"password": "password", "again": "password"}, "password"),
        ({"again": "something else"}, "again"),
        ({"name": "two words"}, "name"),
    ],
)
def test_the_first_admins_form_names_what_is_wrong(db, client, change, field):
    page = client.post(f"/accounts/setup/{first_admin.setup_token()}/", FIRST | change)
    assert (list(page.context["form"].errors), User.objects.count()) == ([field], 0)


def test_signing_in_changing_the_password_and_signing_out(study, client):
    assert client.post("/accounts/login/", {"username": "Ann", "password": PASSWORD}).url == "/"
    new = "a different long one"
    change = {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    assert "password is changed" in client.post("/accounts/password/", change, follow=True).text
    client.post("/accounts/logout/")
    assert client.get("/projects/study/").url.startswith("/accounts/login/")
    assert not client.login(username="ann", password=PASSWORD)
    assert client.login(username="ann", password=new)


def test_a_token_is_stored_only_as_a_hash(study):
    token = issue_token(study.ann.user)
    assert token not in str(list(Token.objects.values()))
    for given, status in [(token, 200), (token[:-1], 401)]:
        headers = {"Authorization": f"Bearer {given}"}
        assert Client().get("/api/v1/projects/", headers=headers).status_code == status


def test_a_session_needs_its_csrf_token_in_the_api(study):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(study.ann.user)
    assert browser.post("/api/v1/projects/study/next/").status_code == 403
