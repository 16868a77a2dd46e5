"""Options, methods with no model, and diagnoses of chosen logs."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotate.jobs import registry
from annotate.jobs.models import Job
from annotate.launching import plans
from annotate.rules.models import ProjectRule
from annotate.runs import samples
from attribution.methods import METHODS
from attribution.methods.rules import Rule
from tests.annotate.launching.test_making import FORM, filled, submit
from tests.launching import any_reply, calls, launch, post
from tests.leaderboards import LOGS, counted, label, page
from tests.study import a_log, run_jobs

NEW = "/projects/study/new-run/"
LOCATE = {"method": "agentlocate", "with_options": ""}


def test_the_offer_and_the_form_have_every_option_with_its_default(study, server):
    study.add_logs("one")
    offer = {
        each["name"]: each for each in study.researcher.call("GET", "new-run/").json()["methods"]
    }
    shown = study.researcher.pages.get(NEW)
    assert len(offer) == 9
    for name, method in METHODS.items():
        options = plans.own_options(method)
        assert list(offer[name]["options"]) == list(options)
        assert f'name="method" value="{name}"' in shown.text
        for option, field in options.items():
            assert f'name="{name}-{option}"' in shown.text
            assert shown.context["form"][f"{name}-{option}"].value() == field.default
    assert offer["agentlocate"]["options"]["judge"]["enum"] == ["all-at-once", "step-by-step"]
    prices = [row.tokens for row in shown.context["paid"]]
    assert (len(prices), prices, prices[0] > 0, server.requests) == (7, sorted(prices), True, [])


def test_an_ablation_is_made_as_asked_and_can_be_told_apart(study, server):
    label(study)
    asked = LOCATE | {"agentlocate-judge": "all-at-once", "against": "live:2"}
    assert submit(study, **asked | filled(submit(study, **asked)), start="").status_code == 302
    run_jobs()
    run = study.project.runs.get()
    assert (run.settings["options"]["evaluators"], len(server.requests)) == (False, len(LOGS))
    assert counted(study.researcher).json()["runs"][0]["options"] == ["Evaluators: off"]
    assert "Evaluators: off" in page(study.researcher)
    for file in ("scores.csv", "scores.md", "scores.tex"):
        assert "Evaluators: off" in counted(study.researcher, file).text
    options = study.researcher.pages.get(run.get_absolute_url()).context["options"]
    assert {("Judge", "all-at-once", True), ("Evaluators", "off", False)} <= set(options)


def test_a_form_without_the_boxes_means_the_defaults(study, server):
    study.add_logs("one")
    for name, method in METHODS.items():
        wish = submit(study, method=name).context["form"].wish()
        assert wish.options == {n: each.default for n, each in plans.own_options(method).items()}


def test_a_wrong_option_is_refused_and_kept_unless_it_is_hidden(study, server):
    study.add_logs("one")
    number = next(
        n for n, each in METHODS["falat"].options.model_fields.items() if each.annotation is int
    )
    typed = {f"falat-{number}": "98765", "agentlocate-judge": "step-by-step", "samples": "0"}
    refused = submit(study, method="falat", start="", **typed)
    assert set(refused.context["form"].errors) == {f"falat-{number}", "samples"}
    assert 'value="98765"' in refused.text and '"step-by-step" selected' in refused.text
    assert submit(study, method="rules", start="", **typed).status_code == 302


@pytest.mark.parametrize(
    ("asked", "field"),
    [
        ({"options": {"judge": "nobody"}}, "options"),
        ({"options": {"jury": True}}, "options"),
        ({"options": ["judge"]}, "options"),
        ({"method": "rules", "options": {"custom": []}}, "options"),
        ({"only": ["two"]}, "only"),
        ({"only": ["retired"]}, "only"),
        ({"only": []}, "only"),
        ({"name": " "}, "name"),
    ],
)
def test_a_bad_choice_is_refused_by_field(study, server, asked, field):
    study.add_logs("one", "retired")
    study.project.logs.filter(name="retired").update(retired=True)
    order = {"method": "agentlocate", "models": ["openai:scripted"], "name": "Mine"}
    reply = post(study, "new-run/", **order | {"budget_tokens": 9} | asked)
    assert (reply.status_code, list(reply.json()["fields"])) == (400, [field])
    assert not study.project.runs.exists()


def test_rules_need_no_set_up_and_their_pages_speak_of_no_model(study):
    label(study)
    assert study.researcher.pages.get(NEW).context["form"]["method"].value() == "rules"
    sent = {"name": "Mine", "method": "rules", "against": "live:2", "start": ""}
    progress = study.researcher.pages.post(NEW, sent | {"show_expected_answer": "on"}).url
    job = Job.objects.get(kind__startswith="launching")
    assert registry.kind(job.kind).queue is not registry.Queue.MODELS
    texts = [study.researcher.pages.get(progress).text]
    run_jobs()
    run = study.project.runs.get()
    texts += [study.researcher.pages.get(each).text for each in (progress, run.get_absolute_url())]
    for text in texts:
        assert not re.search(
            r"\b(tokens?|repl(y|ies)|budget|calls)\b", re.sub("<[^>]*>", "", text), re.I
        )
    assert (calls(study, run)["done"], calls(study, run)["budget_tokens"]) == (len(LOGS), None)
    [row] = counted(study.researcher).json()["runs"]
    assert (row["method"], row["marks"], row["coverage"]["samples"]) == ("rules", [], len(LOGS))


def test_a_run_with_no_model_takes_no_query_a_log(study):
    study.add_logs(*(a_log(f"log{n}", steps=2) for n in range(120)))
    run = launch(study, method="rules")
    with CaptureQueriesContext(connection) as queries:
        run_jobs()
    assert (run.samples.count(), len(queries) < 120) == (120, True)


def test_the_rules_that_were_on_at_the_start_are_frozen_into_the_run(study):
    study.add_logs("one")
    for name, step, on in (("Kept", 3, True), ("Off", 5, False)):
        rule = Rule(name=name, when={"words": [f"Turn {step}"]}, reason="Why.", ideal_action="How.")
        ProjectRule.objects.create(
            project=study.project, name=name, definition=rule.model_dump_json(), on=on
        )
    run = launch(study, method="rules")
    study.project.rules.all().delete()
    run_jobs()
    blamed = next(samples.each(run)).steps
    assert [step.step for step in blamed if "Why." in step.reason] == [3]
    assert [
        each.value
        for each in study.researcher.pages.get(run.get_absolute_url()).context["options"]
        if not each.usual
    ] == ["Kept"]


@pytest.mark.parametrize("method", ["rules", "all-at-once"])
def test_diagnosing_one_log_ends_at_its_diagnosis(study, server, method):
    label(study)
    pages, log = study.researcher.pages, study.log("log3")
    sent = FORM | {"name": "", "method": method}
    for name in (f"{method} on log3", f"{method} on log3 (2)"):
        estimate = pages.post(f"{NEW}?log={log.pk}", sent)
        agreed = filled(estimate) if method != "rules" else {}
        waiting = pages.post(f"{NEW}?log={log.pk}", sent | agreed | {"start": ""}).url
        assert pages.get(waiting).status_code == 200
        run_jobs()
        run = study.project.runs.get(name=name)
        assert [sample.log for sample in samples.each(run)] == ["log3"]
        assert waiting == reverse("diagnosis", args=["study", run.pk, log.pk])
        for tab in ("", "calls/"):
            assert waiting in pages.get(run.get_absolute_url() + tab).text


@pytest.mark.parametrize("key", ["999", "log3", "9" * 30, ""])
def test_the_form_knows_only_the_projects_logs(study, key):
    label(study)
    assert study.researcher.pages.get(NEW, {"log": key}).status_code == 404


def test_a_diagnosis_gets_no_total_anywhere(study, server):
    label(study)
    whole = launch(study, method="all-at-once", against="live:2")
    run = launch(study, name="Some", method="all-at-once", only=LOGS[:6], against="live:2")
    run_jobs()
    ask = study.researcher.call
    board = counted(study.researcher).json()
    assert ([row["id"] for row in board["runs"]], board["absent"]) == ([whole.pk], [])
    assert ask("GET", f"runs/{run.pk}/").json()["marks"] == ["chosen logs only"]
    assert ask("POST", "ensembles/", name="Both", runs=[whole.pk, run.pk]).status_code == 400
    for route in ("run-people", "run-logs", "judge", "model-labels"):
        pages = [
            study.researcher.pages.get(reverse(route, args=["study", each.pk]))
            for each in (whole, run)
        ]
        assert [each.status_code for each in pages] == [200, 409], route
    assert len(ask("GET", f"runs/{run.pk}/predictions/").getvalue().splitlines()) == 6


def test_the_calls_spent_on_one_log_do_not_tell_a_labeller_where_the_model_stopped(study, server):
    study.add_logs("one")
    server.default = any_reply
    labeller = study.join("labeller", "researcher", screened=True)
    run = launch(study, method="step-by-step", only=["one"])
    run_jobs()
    address = f"runs/{run.pk}/calls/"
    assert labeller.call("GET", address).json()["spent"] is None
    assert labeller.call("POST", f"{address}cancel/").json()["spent"] is None
    shown = labeller.pages.get(f"/projects/study/{address}").text
    assert "is withheld" in shown and "Input tokens" not in shown
    diagnosis = reverse("diagnosis", args=["study", run.pk, study.log("one").pk])
    labeller.pages.post(diagnosis, {"reveal": ""})
    assert labeller.call("GET", address).json()["spent"]["calls"] == 1
