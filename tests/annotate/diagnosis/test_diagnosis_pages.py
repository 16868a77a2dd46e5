import pytest
from django.urls import reverse

from annotate.labeling.models import Exposure
from annotate.projects.models import Role
from annotate.runs.models import RunState
from annotate.runs.services import set_state
from tests.diagnoses import HOSTILE, reasoned, unruly, unruly_log
from tests.launching import control, launch, offer
from tests.runs import a_sample, add_run
from tests.scripted_model import ScriptedModel
from tests.study import a_log, run_jobs


@pytest.fixture
def run(study):
    study.add_logs(a_log("one", expected_answer="EXPECTED"), "two")
    return add_run(study, reasoned())


def address(study, name, run=None, log="one"):
    key = log if name.startswith("api-") else study.log(log).pk
    return reverse(name, args=["study", key] if name == "diagnose-log" else ["study", run.pk, key])


def page(study, run, who="researcher", log="one"):
    return getattr(study, who).pages.get(address(study, "diagnosis", run, log))


def test_a_log_without_gold_gets_its_whole_diagnosis(study, run):
    text = page(study, run).text
    for words in (
        "It misread the price.",
        "Read it again.",
        "stated confidence 80%",
        "1 quotation not found",
        "−0.50",
        "0.10 + 0.20 = </span><b>0.30",
        'aria-label="error shift from step 4 to step 7"',
        "It was corrected.",
        "It began well.",
        "4 calls · 1,234 tokens",
        "made elsewhere",
        'id="step-8"',
    ):
        assert words in text
    found = study.researcher.call("GET", f"runs/{run.pk}/diagnoses/one/").json()
    assert (found["blamed"][0]["step"], found["working"], found["cost"]["calls"]) == (2, False, 4)
    assert found["expected_answer"] is None


@pytest.mark.parametrize(
    "name", ["diagnosis", "diagnosis-file", "diagnose-log", "api-diagnosis", "api-diagnosis-file"]
)
def test_annotators_see_nothing_and_staff_who_could_label_are_asked_first(study, run, name):
    blind, url = study.join("blind", Role.REVIEWER), address(study, name, run)
    client = "api" if name.startswith("api-") else "pages"
    study.ann.claim()
    assert getattr(study.ann, client).get(url).status_code == 403
    assert getattr(study.ann, client).post(url, {"reveal": ""}).status_code == 403

    said = "Blames <b>step 2" if name == "diagnose-log" else "It misread the price."
    asked = getattr(blind, client).get(url).text
    assert said not in asked and ("See the diagnosis" in asked or "confirmation_needed" in asked)
    assert not Exposure.objects.exists()
    assert said in getattr(blind, client).post(url, {"reveal": ""}, follow=True).text
    assert [each.log.name for each in Exposure.objects.filter(member=blind.member)] == ["one"]


def test_only_reviewers_and_admins_are_offered_a_rule(study, run):
    link = f"{reverse('new-rule', args=['study'])}?run={run.pk}&amp;log={study.log('one').pk}"
    link += "&amp;step=2"
    offered = [link in page(study, run, who).text for who in ("admin", "reviewer", "researcher")]
    assert offered == [True, True, False]
    assert study.reviewer.pages.get(link.replace("&amp;", "&")).status_code == 200


def test_the_download_is_audited_and_believes_a_run_that_saw_the_expected_answer(study, run):
    def download(run):
        return study.researcher.pages.get(address(study, "diagnosis-file", run))

    assert download(run)["Content-Disposition"] == 'attachment; filename="diagnosis-one.html"'
    assert "EXPECTED" not in download(run).text
    told = add_run(study, reasoned(), name="Told", saw_expected_answer=True, invented=True)
    assert "EXPECTED" in download(told).text and "an invented sample" in download(told).text
    assert "Downloaded the diagnosis of one" in study.admin.call("GET", "audit/").text


def test_one_press_runs_the_rules_on_that_log_alone(study):
    steps = [{"agent": "A", "content": "I shall look it up again.", "kind": "decision"}] * 5
    study.add_logs({"id": "one", "task": "Find it", "steps": steps}, "two")
    url, pages = address(study, "diagnose-log"), study.researcher.pages
    assert "No run has tried this log" in pages.get(url).text
    onward = pages.post(url, {"rules": ""}).url
    assert pages.post(url, {"rules": ""}).url == onward
    waiting = pages.get(onward).text
    assert 'data-live="reload"' in waiting and "Not made" not in waiting
    assert "Not finished" in pages.get(url).text
    run_jobs()
    done = pages.get(onward).text
    assert "data-live" not in done and "Repeated decision" in done and "No model was called" in done
    run = study.project.runs.get()
    assert run.name == "rules on one" and "<bdi>rules</bdi></a></span></h1>" in done
    assert [sample.log.name for sample in run.samples.all()] == ["one"]
    assert onward in pages.get(url).text
    assert onward in pages.get(f"/projects/study/compare/{study.log('one').pk}/").text
    assert pages.get(f"/projects/study/runs/{run.pk}/logs/").status_code == 409
    assert pages.post(url, {"rules": ""}).url != onward


def test_someone_who_is_still_blind_starts_no_run(study, run):
    reply = study.join("blind", Role.ADMIN).pages.post(
        address(study, "diagnose-log"), {"rules": ""}
    )
    assert "See the diagnosis" in reply.text and study.project.runs.count() == 1


def test_a_stopped_run_says_which_samples_are_missing(study, settings):
    study.add_logs("one")
    with ScriptedModel() as server:
        offer(settings, server)
        run = launch(study, samples=3)
        assert "0 of 3 samples are made" in page(study, run).text
        control(study, run, "cancel")
    text = page(study, run).text
    assert "3 of 3 samples." in text and "Resume it" in text and "data-live" not in text


def test_each_kind_of_nothing_is_told_apart(study, run):
    assert "No sample was made" in page(study, run, log="two").text
    other = add_run(study, a_sample("one"), a_sample("two", failure="refused"), name="Other")
    assert "No step was blamed" in page(study, other).text
    failed = page(study, other, log="two").text
    assert "No sample gave an answer" in failed and "the model declined" in failed
    set_state(other, RunState.CHECKED)
    assert page(study, other).status_code == 409
    assert "Other" not in study.researcher.pages.get(address(study, "diagnose-log")).text


def test_an_unruly_prediction_stays_text_on_every_route(study):
    study.add_logs(unruly_log())
    run, name = add_run(study, *unruly()), unruly_log()["id"]
    for route in ("diagnosis", "diagnosis-file", "diagnose-log"):
        reply = study.admin.pages.get(address(study, route, run, name))
        assert reply.status_code == 200 and "<script>alert" not in reply.text
    found = study.admin.api.get(address(study, "api-diagnosis", run, name)).json()
    assert found["blamed"][0]["reasons"] == [HOSTILE] and found["blamed"][3]["step"] == 10**30


def test_a_runs_list_and_a_logs_reader_lead_there(study, run):
    pages, logs = study.researcher.pages, f"/projects/study/runs/{run.pk}/logs/"
    pages.get(logs)
    run_jobs()
    assert address(study, "diagnosis", run) in pages.get(logs).text
    assert address(study, "diagnosis", run, "two") not in pages.get(logs).text
    reader = reverse("log", args=["study", study.log("one").pk])
    assert address(study, "diagnose-log") in pages.get(reader).text
