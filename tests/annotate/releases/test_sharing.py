import pytest
from django.core.files.storage import default_storage

from annotate.labeling import trials
from annotate.labeling.models import Exposure
from annotate.projects.models import Event
from annotate.releases.models import ReleaseFile, SharedLink
from tests.releasing import fetch, freeze, share


@pytest.fixture
def link(example):
    freeze(example)
    return share(example)


def test_a_link_gives_anyone_the_same_bytes_until_it_is_revoked(example, link, client):
    paths = [link["url"] + rest for rest in ("", "files/jsonl/", "checksums/")]
    page, file, _ = (client.get(path) for path in paths)
    assert "The Ferry Lab" in page.text
    assert file.getvalue() == fetch(example)
    assert link["url"].split("/")[-2] not in str(list(SharedLink.objects.values()))

    example.admin.call("DELETE", f"releases/v1/links/{link['id']}/")
    assert [client.get(path).status_code for path in paths] == [404] * 3


def test_a_link_ends_with_its_project(example, link, client):
    example.admin.call("DELETE", "?name=Study")
    assert client.get(f"{link['url']}files/jsonl/").status_code == 404


def test_a_download_by_link_is_in_the_audit_trail(example, link, client):
    client.get(f"{link['url']}files/csv/")
    event = example.project.events.first()
    assert event.actor == "(by a link)"
    assert event.text == "Downloaded the release v1, as csv, by the link for A journal."


def test_an_annotator_who_uses_a_link_is_warned_and_then_no_longer_given_its_logs(example, link):
    example.admin.call("PATCH", "assignment/", logs=["one"], extra_opinions=1)
    assert "Keep the link from them" in example.admin.pages.get("/projects/study/releases/v1/").text
    assert "can never label" in example.dee.pages.get(link["url"]).text
    example.dee.pages.get(f"{link['url']}files/jsonl/")
    assert example.dee.call("POST", "next/").json()["log"] == "unread"


def test_a_download_whose_file_is_missing_is_not_recorded_and_costs_nothing(example, link):
    default_storage.delete(ReleaseFile.objects.get(format="csv").path)
    before = Event.objects.count(), Exposure.objects.count()
    assert example.dee.pages.get(f"{link['url']}files/csv/").status_code == 409
    reply = example.admin.call("POST", "releases/v1/files/csv/")
    assert reply.json()["code"] == "file_missing"
    assert (Event.objects.count(), Exposure.objects.count()) == before


def test_the_page_shows_a_new_link_once(example, link):
    address = "/projects/study/releases/v1/"
    assert "/shared/" in example.admin.pages.post(f"{address}links/", {"label": "Another"}).text
    again = example.admin.pages.post(f"{address}links/", {"label": "Another"}).text
    assert ("/shared/" in again, "There is a link for Another" in again) == (False, True)


def test_a_candidate_gets_no_gold_of_a_log_in_their_trial_by_a_link(example, link):
    [draft] = trials.open_trial(example.newcomer.member, [example.log("one")])
    assert example.newcomer.pages.get(f"{link['url']}files/jsonl/").status_code == 403
    assert example.newcomer.mark(f"/annotations/{draft.pk}/", 1).status_code == 200
