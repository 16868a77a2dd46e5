"""Walks every route, with every method, in every role, looking for what must not be seen."""

import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from annotate.gold.models import MergedText
from annotate.labeling.models import Annotation
from annotate.projects import members
from annotate.projects.models import Role
from annotate.releases.models import Export
from tests.routes import ROUTES
from tests.routes.table import EVERYONE, MARKERS, MEMBERS, RESULTS
from tests.scripted_model import ScriptedModel
from tests.study import a_file, a_log, lines, run_jobs

METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]


def patterns(resolver=None):
    for pattern in (resolver or get_resolver()).url_patterns:
        yield from patterns(pattern) if isinstance(pattern, URLResolver) else [pattern]


@pytest.fixture
def planted(study, settings, monkeypatch):
    """Ann has a draft of a log on which everyone else has left something secret."""
    monkeypatch.setattr("annotate.jobs.workers.running_here", lambda: True)
    study.set(annotators_per_log=9)
    study.add_logs(a_log("one", references=[{"step": 1, "reason": "REFERENCE-REASON"}]))
    study.removed = study.join("removed", Role.ADMIN)
    study.blind_admin = study.join("blind_admin", Role.ADMIN)
    study.bob.mark(study.bob.claim(), 2, reason="PEER-UNMARKED", failure=False)
    study.bob.label(1, reason="PEER-REASON", ideal_action="PEER-ACTION", quote="PEER-QUOTE")
    study.cy.mark(study.cy.claim(), 1, reason="PEER-DRAFT")
    study.dee.call("POST", f"{study.dee.claim()}skip/", reason="PEER-SKIP")
    study.ann.claim()
    with ScriptedModel() as model:
        settings.MERGE_MODEL, settings.MERGE_BASE_URL = "openai:scripted", model.url
        study.add_labels("one,elsewhere,1,,SHEET-REASON\n")
    merged = MergedText.objects.get()
    merged.merge["reason"][0]["text"] = merged.reason = "MERGED-GOLD"
    merged.save()
    study.researcher.download(min_annotators=1)
    study.add_logs(a_log("spare", references=[{"step": 1, "reason": "REFERENCE-REASON"}]))
    members.change_member(study.removed.member, by=None, removed=True)
    study.suspended = study.join("suspended", Role.ADMIN)
    members.change_member(study.suspended.member, by=None, suspended=True)
    return study


def address(name, study, annotation):
    [pattern] = [pattern for pattern in patterns() if pattern.name == name]
    values = {
        "slug": "study",
        "token": "made-up",
        "member_id": study.bob.member.pk,
        "log_id": "one" if name.startswith("api-") else study.log("one").pk,
        "import_id": study.project.imports.latest("pk").pk,
        "export_id": Export.objects.get().pk,
        "annotation_id": annotation.pk,
        "id": annotation.pk,
        "step": 1,
    } | ROUTES[name].values(study)
    return reverse(name, kwargs={key: values[key] for key in pattern.pattern.converters})


def text_of(reply):
    if reply.get("Content-Type") != "application/zip":
        return reply.getvalue().decode()
    archive = zipfile.ZipFile(io.BytesIO(reply.getvalue()))
    return "".join(archive.read(name).decode() for name in archive.namelist())


def send(study, role, name, method, url):
    """Whether the request succeeded, its status, and all that came back. It changes nothing."""
    client = Client()
    with transaction.atomic():
        if role != "anonymous":
            client.force_login(getattr(study, role).user)
        body = ROUTES[name].body
        body = body(study) if callable(body) else body
        if method == "GET":
            reply = client.get(url, {"start": 0, "count": 9, "whole": "true"})
        elif method in ("HEAD", "OPTIONS"):
            reply = client.generic(method, url)
        elif method == "POST" and ROUTES[name].files:
            reply = client.post(url, {**body, "files": ROUTES[name].files()})
        elif (name, method) == ("api-imports", "POST"):
            upload = SimpleUploadedFile("new.jsonl", lines(a_log("new")).encode())
            reply = client.post(url, {"files": upload})
        elif (name, method) == ("api-score", "POST"):
            upload = SimpleUploadedFile("run.jsonl", b'{"log": "one", "steps": [{"step": 1}]}')
            reply = client.post(url, {"files": upload, "min_annotators": 1})
        elif (name, method) == ("api-project", "DELETE"):
            reply = client.delete(f"{url}?name=Study")
        elif method == "POST" and not name.startswith("api-"):
            reply = client.post(url, body)
        else:
            reply = getattr(client, method.lower())(url, body, "application/json")
        status, text = reply.status_code, text_of(reply)
        to_sign_in = status == 302 and reply.url.startswith("/accounts/login/?next=")
        if status == 302:
            text += text_of(client.get(reply.url, follow=True))
        transaction.set_rollback(True)
    return status < 400 and not to_sign_in, status, text


def test_every_route_is_walked():
    assert sorted(str(pattern.name) for pattern in patterns()) == sorted(ROUTES)


@pytest.mark.parametrize("name", ROUTES)
def test_a_route_admits_only_its_roles_and_shows_results_only_where_it_should(planted, name):
    route = ROUTES[name]
    own = planted.ann.member.annotations.get()
    route.plant(planted)
    url = address(name, planted, own)
    for method in METHODS:
        replies = {role: send(planted, role, name, method, url) for role in EVERYONE}
        admitted = {role for role, (succeeded, _, _) in replies.items() if succeeded}
        if name == "logout":  # signing out when already signed out does no harm
            admitted.discard("anonymous")
        assert admitted == route.allowed.get(method, set()), method
        for role, (_, status, text) in replies.items():
            seen = [marker for marker in MARKERS if marker in text]
            if role in route.reveals.get(method, ()):
                assert set(route.shows) <= set(seen) <= {*route.shows, *RESULTS}, (method, role)
            else:
                assert seen == [], (method, role)
            if role in ("outsider", "removed") and ("/study/" in url or "/annotations/" in url):
                assert status in ((404,) if method in route.allowed else (404, 405)), (method, role)
            assert status < 500, (method, role)
    for method in ("HEAD", "OPTIONS"):
        _, status, text = send(planted, "blind_admin", name, method, url)
        assert status < 500 and not any(marker in text for marker in MARKERS), method


@pytest.mark.parametrize(
    "name", [name for name in ROUTES if {"ann"} in ROUTES[name].allowed.values()]
)
def test_nobody_reaches_a_peers_annotation(planted, name):
    for annotation in Annotation.objects.exclude(member=planted.ann.member):
        url = address(name, planted, annotation)
        for method in ROUTES[name].allowed:
            assert {send(planted, role, name, method, url)[1] for role in MEMBERS} == {404}


@pytest.mark.parametrize("marker", MARKERS)
def test_no_search_finds_a_marker(planted, marker):
    for person in (planted.blind_admin, planted.researcher):
        assert person.call("GET", f"logs/?q={marker}").json()["count"] == 0


def test_nothing_that_an_annotator_is_sent_depends_on_what_peers_did(study):
    """Counts and step numbers carry no marker, so whole replies are compared."""
    study.set(annotators_per_log=9)
    study.add_logs("one", "two")
    own = study.ann.claim()
    paths = [f"/api/v1{own}", f"/projects/study/work/{own.split('/')[2]}/", "/"]
    paths += [f"/api/v1/projects/study/{rest}" for rest in ("", "annotations/", "logs/one/")]
    paths += [f"/projects/study/{rest}" for rest in ("", "work/")]

    def everything():
        pages = (study.ann.pages.get(path).text.splitlines() for path in paths)
        return [line for page in pages for line in page if "csrfmiddlewaretoken" not in line]

    before = everything()
    study.bob.label(1, 4)
    study.load("labels", a_file("sheet.csv", "log,annotator,step\none,x,4\n"))
    run_jobs()
    assert everything() == before
