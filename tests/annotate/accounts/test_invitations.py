"""An admin makes, sends, renews and revokes invitations."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from annotate.accounts.models import Invitation
from tests.mail_server import silent_port
from tests.study import at_once

PAGE = "/projects/study/invitations/"
FORM = {"role": "annotator", "days": 7}


def invite(study, **body):
    return study.admin.call("POST", "invitations/", **body).json()["issued"]


def states(study):
    listed = study.admin.call("GET", "invitations/").json()["results"]
    return {each["label"]: each["state"] for each in listed}


def test_a_link_is_shown_once_and_stored_nowhere(study, stored):
    page = study.admin.pages.post(PAGE, FORM | {"label": "Eve"})
    [(issued, link)] = page.context["issued"]
    assert link == f"http://testserver/accounts/join/{issued.secret}/"
    assert link in page.text
    assert issued.secret not in study.admin.pages.get(PAGE).text + stored()
    assert study.project.events.first().text == "Invited Eve as annotator."


def test_pasted_addresses_each_get_their_own_email(study, mail_server):
    pasted = 'a@example.org, "Doe, Jo" <jo@example.org>;\r\nCy Li <cy@example.org>\tA@example.org'
    page = study.admin.pages.post(PAGE, FORM | {"emails": pasted})
    letters = mail_server.letters
    assert [letter.recipients for letter in letters] == [
        [f"{name}@example.org"] for name in ("A", "jo", "cy")
    ]
    assert [letter.link for letter in letters] == [link for _, link in page.context["issued"]]
    assert letters[0].link.startswith("https://labels.example.org/accounts/join/")
    assert Invitation.objects.filter(mailed=True).count() == 3


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"emails": ["a@example.org", "nonsense"]},
        {"emails": ["a@example.org\nBcc: b@example.org"]},
        {"emails": ["=?utf-8?q?b?=@example.org"]},
        {"emails": [f"{n}@example.org" for n in range(101)]},
        {"emails": ["a@example.org"], "label": "Eve"},
        {"label": "Eve", "days": 0},
        {"label": "Eve", "role": "owner"},
        {"label": "E\0ve"},
    ],
)
def test_a_faulty_request_invites_nobody(study, body):
    assert study.admin.call("POST", "invitations/", **body).status_code == 400
    assert not Invitation.objects.exists()


def test_a_refused_paste_comes_back_with_its_fault_named(study):
    page = study.admin.pages.post(PAGE, FORM | {"emails": "a@example.org\nb@"})
    assert page.context["form"].errors == {"emails": ["“b@” is not an email address."]}
    assert "a@example.org\nb@</textarea>" in page.text


def test_a_projects_name_stays_text_in_the_email(study, mail_server):
    study.set(name="R&D <研究>\r\nBcc: b@example.org")
    invite(study, emails=["a@example.org"])
    [letter] = mail_server.letters
    assert letter["Subject"].strip() == "Join R&D <研究> Bcc: b@example.org on Rashomon"
    assert (letter.recipients, letter["Bcc"]) == (["a@example.org"], None)
    assert "R&D <研究>" in letter.get_content()


def test_one_refused_address_does_not_stop_the_rest(study, mail_server):
    issued = invite(study, emails=["unknown@example.org", "b@example.org"])
    assert [(each["invitation"]["mailed"], each["mail_error"]) for each in issued] == [
        (False, "The mail server refused it."),
        (True, ""),
    ]


def test_a_mail_server_that_hangs_loses_nothing(study, mail_server, settings):
    settings.EMAIL_TIMEOUT = 0.1
    with silent_port() as settings.EMAIL_PORT:
        page = study.admin.pages.post(PAGE, FORM | {"emails": "a@example.org b@example.org"})
    assert "2 emails could not be sent" in page.text
    assert [Client().get(link).status_code for _, link in page.context["issued"]] == [200, 200]
    assert study.admin.pages.get(PAGE).text.count("not emailed") == 2


def test_a_link_expires_and_renewing_replaces_it(study, client, later):
    [old] = invite(study, label="Eve")
    later(days=6, hours=23)
    assert client.get(old["link"]).status_code == 200
    later(hours=1)
    assert "has expired" in client.get(old["link"]).text
    assert states(study) == {"Eve": "expired"}
    new = study.admin.call("POST", f"invitations/{old['invitation']['id']}/renew/").json()
    assert [client.get(each["link"]).status_code for each in (old, new)] == [404, 200]
    assert states(study) == {"Eve": "open"}


def test_revoking_ends_a_link_even_in_an_archived_project(study):
    study.set(state="archived")
    [issued] = invite(study, label="Eve")
    for _ in range(2):
        study.admin.pages.post(f"{PAGE}{issued['invitation']['id']}/", {"revoke": ""})
    assert study.outsider.pages.post(issued["link"]).status_code == 404
    assert states(study) == {"Eve": "revoked"}
    assert study.project.events.filter(text="Revoked the invitation for Eve.").count() == 1


def test_an_accepted_invitation_says_by_whom_and_cannot_be_reopened(study):
    [issued] = invite(study, label="Eve")
    study.outsider.pages.post(issued["link"])
    one = f"invitations/{issued['invitation']['id']}/"
    assert study.admin.call("POST", f"{one}renew/").status_code == 409
    assert study.admin.call("DELETE", one).status_code == 409
    assert "accepted by outsider" in study.admin.pages.get(PAGE).text


def test_an_admin_cannot_reach_another_projects_invitation(study):
    [issued] = invite(study, label="Eve")
    study.admin.call("POST", "/projects/", name="Other")
    elsewhere = f"/projects/other/invitations/{issued['invitation']['id']}/"
    assert study.admin.call("DELETE", elsewhere).status_code == 404
    assert states(study) == {"Eve": "open"}


def test_a_double_click_sends_one_email(shared_study, mail_server):
    def send():
        return shared_study.admin.call("POST", "invitations/", emails=["a@example.org"]).status_code

    assert sorted(at_once(send, send)) == [201, 400]
    assert (Invitation.objects.count(), len(mail_server.letters)) == (1, 1)


def test_the_list_costs_the_same_however_long_it_is(study):
    def queries():
        with CaptureQueriesContext(connection) as made:
            study.admin.pages.get(PAGE)
            states(study)
        return len(made)

    invite(study, label="Eve")
    few = queries()
    study.outsider.pages.post(invite(study, emails=["a@example.org", "b@example.org"])[0]["link"])
    assert queries() == few
