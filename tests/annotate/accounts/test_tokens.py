from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from annotate.accounts.models import Token
from annotate.projects.models import Event
from tests.study import at_once


def use(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"}).get("/api/v1/account/")


def test_a_token_from_the_page_is_shown_once_and_works_until_revoked(study, stored):
    page = study.ann.pages.post("/accounts/tokens/", {"name": "Laptop"})
    secret, token = page.context["secret"], page.context["created"]
    assert secret in page.text
    listed = study.ann.pages.get("/accounts/").text
    assert f"{secret[:8]}…" in listed
    assert secret not in listed + stored()
    assert use(secret).json()["username"] == "ann"
    study.ann.pages.post(f"/accounts/tokens/{token.pk}/revoke/")
    assert use(secret).status_code == 401
    assert list(Event.objects.filter(actor="ann").values_list("topic", "project", "text")) == [
        ("accounts", None, "Revoked the API token “Laptop”."),
        ("accounts", None, "Created the API token “Laptop” for ann."),
    ]


def test_the_api_lists_and_revokes_only_the_callers_own(study):
    made = study.ann.call("POST", "/account/tokens/", name="Laptop").json()
    secret, address = made.pop("token"), f"/account/tokens/{made['id']}/"
    newest, oldest = study.ann.call("GET", "/account/tokens/").json()["results"]
    assert (newest, oldest["name"], made["last_used_at"]) == (made, "Command line", None)
    assert (study.admin.call("DELETE", address).status_code, use(secret).status_code) == (404, 200)
    assert (study.ann.call("DELETE", address).status_code, use(secret).status_code) == (204, 401)


def test_use_is_noted_at_most_once_an_hour(study, later):
    def writes():
        with CaptureQueriesContext(connection) as made:
            study.ann.call("GET", "/account/")
        return sum(query["sql"].startswith("UPDATE") for query in made)

    assert [writes(), writes()] == [1, 0]
    first = study.ann.user.tokens.get().last_used_at
    later(minutes=61)
    assert (writes(), study.ann.user.tokens.get().last_used_at > first) == (1, True)


def test_a_double_click_makes_one_token(shared_study):
    def create():
        return shared_study.ann.call("POST", "/account/tokens/", name="Laptop").status_code

    assert sorted(at_once(create, create)) == [201, 400]
    assert Token.objects.filter(name="Laptop").count() == 1
