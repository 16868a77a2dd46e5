"""Limits on signing in."""

import pytest
from django.test import Client

from annotate.accounts.models import Attempt
from tests.study import PASSWORD, at_once


def sign_in(name, password="a guess", address="192.0.2.1", client=None, **headers):
    credentials = {"username": name, "password": password}
    browser = client or Client()
    return browser.post("/accounts/login/", credentials, REMOTE_ADDR=address, headers=headers)


def guess(times, name="ann", **options):
    return [sign_in(name, **options).status_code for _ in range(times)]


@pytest.mark.parametrize("name", ["ann", "nobody"])
def test_after_five_wrong_passwords_even_the_right_one_must_wait(study, stored, name):
    assert guess(3, name) + guess(2, name.upper()) == [200] * 5
    page = sign_in(name, PASSWORD)
    assert (page.status_code, 240 < int(page["Retry-After"]) <= 300) == (429, True)
    assert "Too many attempts. Try again in 5 minutes." in page.text
    assert f'value="{name}"' in page.text
    assert "nobody" not in stored()
    assert sign_in("bob", PASSWORD).status_code == 302


def test_trying_while_waiting_does_not_lengthen_the_wait(study, later):
    guess(5)
    later(minutes=4)
    assert guess(30) == [429] * 30
    assert "in 1 minute." in sign_in("ann").text
    later(minutes=1)
    assert sign_in("ann", PASSWORD).status_code == 302
    later(minutes=10)
    sign_in("ann", PASSWORD)
    assert not Attempt.objects.exists()


def test_signing_in_costs_nothing_and_forgives_slips(study):
    assert guess(25, password=PASSWORD) == [302] * 25
    assert guess(4) + guess(1, password=PASSWORD) + guess(4) == [200] * 4 + [302] + [200] * 4


def test_a_name_is_limited_from_every_address_but_not_in_its_owners_browser(study):
    own, other = Client(), Client()
    sign_in("ann", PASSWORD, client=own)
    sign_in("bob", PASSWORD, client=other)
    own.post("/accounts/logout/")
    other.cookies[f"known_{study.ann.user.pk}"] = other.cookies[f"known_{study.bob.user.pk}"].value
    assert [sign_in("ann", address=f"192.0.2.{n}").status_code for n in range(21)] == [
        *[200] * 20,
        429,
    ]
    assert sign_in("ann", PASSWORD, client=other).status_code == 429
    assert sign_in("ann", PASSWORD, client=own).status_code == 302
    assert guess(6, client=own) == [200] * 5 + [429]


def test_an_address_is_limited_for_every_name_but_not_in_known_browsers(study):
    own = Client()
    sign_in("ann", PASSWORD, client=own)
    assert {sign_in(f"name{n}").status_code for n in range(100)} == {200}
    assert sign_in("bob", PASSWORD).status_code == 429
    assert sign_in("bob", PASSWORD, address="192.0.2.2").status_code == 302
    assert sign_in("ann", PASSWORD, client=own).status_code == 302


def test_a_proxys_header_counts_only_when_the_operator_names_it(study, settings):
    def from_six(name):
        told = ({"x-real-ip": f"192.0.2.{n}", "x-forwarded-for": f"192.0.2.{n}"} for n in range(6))
        return [sign_in(name, **headers).status_code for headers in told][-1]

    assert from_six("ann") == 429
    settings.ADDRESS_HEADER = "X-Real-IP"
    assert from_six("bob") == 200
    assert guess(6, "cy", **{"x-real-ip": "nonsense"})[-1] == 429


def test_one_ipv6_network_is_one_address(study):
    assert [sign_in("ann", address=f"2001:db8::{n}").status_code for n in range(6)][-1] == 429
    assert sign_in("ann", address="2001:db8:0:1::1").status_code == 200


def test_the_form_that_changes_a_password_is_limited_too(study):
    form = {"old_password": "a guess", "new_password1": "x", "new_password2": "x"}
    statuses = [study.ann.pages.post("/accounts/password/", form).status_code for _ in range(6)]
    assert statuses == [200] * 5 + [429]


def test_guesses_at_the_same_moment_get_no_more_tries(shared_study):
    statuses = at_once(*[lambda: sign_in("ann").status_code] * 12) + guess(6)
    assert (statuses.count(200), statuses.count(429)) == (5, 13)
