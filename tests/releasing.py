"""Making releases in a study, as a researcher would through the API."""

import json

from tests.study import run_jobs

CREDITS = {"creator": "The Ferry Lab", "licence": "CC-BY-4.0", "url": "https://example.org/ferries"}


def freeze(study, name="v1", **options):
    assert study.researcher.call("PATCH", "credits/", **CREDITS).status_code == 200
    asked = study.researcher.call("POST", "releases/", name=name, **options)
    assert asked.status_code == 202, asked.content
    run_jobs()
    return study.researcher.call("GET", f"releases/{name}/").json()


def fetch(study, name="v1", format="jsonl"):
    reply = study.researcher.call("GET", f"releases/{name}/files/{format}/")
    assert reply.status_code == 200, reply.content
    return reply.getvalue()


def released(study, name="v1"):
    return [json.loads(line) for line in fetch(study, name).splitlines()]


def share(study, name="v1", label="A journal"):
    return study.admin.call("POST", f"releases/{name}/links/", label=label).json()
