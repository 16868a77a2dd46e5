"""Scripted models on the platform."""

from annotate.launching.catalogue import offered
from annotate.site import offers
from tests.scripted_model import Say

_PLAIN = {"string": "Agent0", "integer": 2, "number": 0.5, "boolean": True, "null": None}


def _fitting(schema):
    if "enum" in schema or "anyOf" in schema:
        return schema["enum"][0] if "enum" in schema else _fitting(schema["anyOf"][0])
    if schema["type"] == "object":
        return {name: _fitting(each) for name, each in schema["properties"].items()}
    return [_fitting(schema["items"])] if schema["type"] == "array" else _PLAIN[schema["type"]]


def any_reply(request):
    """A `server.default` that takes any method through its stages."""
    return Say(_fitting(request.schema))


def offer(settings, server, *names, context=128_000, rpm=None):
    """Offer models, such as openai:scripted, that a ScriptedModel serves."""
    options = f"url={server.url} context={context}" + (f" rpm={rpm}" if rpm else "")
    names = names or ("openai:scripted",)
    settings.MODELS = offers.models(" ".join(f"{name} {options}" for name in names))


def launch(study, **asked):
    """Start a run through the API. Its jobs wait for `run_jobs`."""
    order = {"name": "Made", "method": "sampling", "budget_tokens": 10**7}
    reply = post(study, "new-run/", **order | {"models": offered()} | asked)
    assert reply.status_code == 202, reply.content
    return study.project.runs.get(pk=reply.json()["run"])


def calls(study, run):
    return study.researcher.call("GET", f"runs/{run.pk}/calls/").json()


def control(study, run, action, **body):
    return study.researcher.call("POST", f"runs/{run.pk}/calls/{action}/", **body)


def post(study, path, **body):
    """For a body with a `method`, which `Person.call` takes for its own."""
    return study.researcher.api.post(f"/api/v1/projects/study/{path}", body, "application/json")
