import io
from collections import defaultdict

import pydantic.json_schema
import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from annotate.projects.access import ProjectAPI
from annotate.refusals import Refusal
from annotate.site import demo, startup
from tests.study import run_jobs


def test_the_openapi_schema_is_valid_and_needs_no_guesswork(client):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
    schema = client.get("/api/v1/schema/", {"format": "json"}).json()
    filters = schema["paths"]["/api/v1/projects/{slug}/agreement/"]["get"]["parameters"]
    numbers = {each["name"] for each in filters if each["schema"]["type"] == "integer"}
    assert numbers == {"min_steps", "max_steps", "min_annotators"}
    assert set(schema["paths"]["/api/v1/projects/{slug}/next/"]["post"]["responses"]) == {
        *("200", "204", "403", "409", "4XX", "503")
    }
    assert schema["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    operations = [each for path in schema["paths"].values() for each in path.values()]
    described = [each.get("description") for each in operations]
    assert all(described) and ProjectAPI.__doc__ not in described


def test_no_two_values_share_a_name_in_the_schema(monkeypatch):
    """The generator would keep one of them for both, without a word."""
    shapes, describe = defaultdict(set), pydantic.json_schema.model_json_schema

    def recording(model, **options):
        schema = describe(model, **options)
        for name, part in [(model.__name__, schema), *schema.get("$defs", {}).items()]:
            shapes[name].add(tuple(part.get("properties", ())))
        return schema

    monkeypatch.setattr(pydantic.json_schema, "model_json_schema", recording)
    call_command("spectacular", stdout=io.StringIO())
    assert "Statistic" in shapes
    assert [name for name, fields in shapes.items() if len(fields) > 1] == []


def test_the_migrations_match_the_models(db):
    said = io.StringIO()
    call_command("makemigrations", "--check", "--dry-run", stdout=said)
    assert "No changes detected" in said.getvalue()


@pytest.mark.parametrize("path", ["/projects/study/logs/", "/api/v1/projects/study/logs/"])
def test_a_crash_shows_no_traceback(study, monkeypatch, path):
    monkeypatch.setattr("annotate.logs.queries.search_logs", lambda *_, **__: 1 / 0)
    study.admin.pages.raise_request_exception = False
    reply = study.admin.pages.get(path)
    assert (reply.status_code, "The fault is ours" in reply.text) == (500, True)
    assert "ZeroDivision" not in reply.text


@pytest.mark.parametrize(
    "path",
    [
        "/projects/%00/",
        "/projects/study/logs/?q=%00",
        "/projects/study/logs/?state=odd",
        f"/projects/study/logs/{10**30}/",
        f"/projects/study/work/{10**30}/",
        "/api/v1/projects/study/logs/%00/",
        "/api/v1/projects/study/logs/?split=%00",
        "/api/v1/projects/study/logs/?page=x",
        "/api/v1/nothing/",
        "/api/v1/projects/study",
    ],
)
def test_an_odd_address_gets_a_plain_refusal(study, path):
    reply = study.admin.pages.get(path)
    assert reply.status_code in (400, 404)
    assert reply["Content-Type"].startswith("application/json" if "/api/" in path else "text/html")


def test_health_fails_when_the_embedded_workers_are_not_running(db, client, settings):
    settings.REDIS_URL = ""
    reply = client.get("/healthz")
    assert (reply.status_code, reply.json()["workers"]) == (503, False)


def test_the_sample_study_has_complete_logs_and_logs_that_wait_for_the_visitor(db):
    demo.load_sample_study()
    demo.load_sample_study()
    project = demo.queries.named_project("sample-study")
    assert sorted(project.logs.values_list("submitted", flat=True)) == [2] * 3 + [3] * 5
    assert project.logs.filter(step_count__gt=40).exists()
    assert "model-labelled" in project.guidelines
    assert all(batch.job.result["problems"] == [] for batch in project.imports.all())
    samples = project.members.filter(user=None).values_list("pseudonym", flat=True)
    assert sorted(samples) == ["A01", "A02", "A03"]  # as the demo's pages say


def test_a_database_from_another_version_is_refused_untouched(db, monkeypatch):
    monkeypatch.setattr(startup, "configure", lambda: None)
    startup.start()
    MigrationRecorder(connection).record_applied("projects", "0099_from_elsewhere")
    with pytest.raises(Refusal, match="newer version of Rashomon"):
        startup.start()


@pytest.mark.parametrize(("flag", "logs"), [("true", 1), ("1", 1), ("false", 0), ("0", 0), ("", 0)])
def test_a_flag_in_an_address_means_what_it_says(study, flag, logs):
    study.add_logs("one")
    study.ann.label(1)
    study.bob.label(1)
    run_jobs()
    assert study.admin.call("GET", f"review/?incomplete={flag}").json()["count"] == logs
    for path in ("review/?incomplete=no", "submitted-annotations/?hasty=null"):
        assert "true or false" in study.admin.call("GET", path).json()["detail"]
