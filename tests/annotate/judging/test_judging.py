from datetime import timedelta

import pytest
from django.utils import timezone

from annotate.jobs import running
from annotate.jobs.models import Job
from annotate.judging import queries, services, working
from annotate.judging.models import Judging, Verdict
from annotate.labeling.models import Exposure
from annotate.projects.models import Event, Role
from annotate.runs import bases, samples
from attribution.scoring.judge import judge
from tests.annotate.gold.deeds import do, points
from tests.judging import scoring
from tests.launching import offer
from tests.runs import a_sample, add_run
from tests.scripted_model import HangUp, Say, ScriptedModel, Status
from tests.study import run_jobs

LOGS = [f"log{n}" for n in range(6)]
JUDGE = "openai:scripted"
either_provider = pytest.mark.parametrize("model", [JUDGE, "anthropic:scripted"])


def said(step, reason="MODEL-REASON"):
    return {"step": step, "reason": reason, "ideal_action": "MODEL-ACTION"}


@pytest.fixture
def server(settings):
    with ScriptedModel() as server:
        offer(settings, server, JUDGE, "anthropic:scripted")
        server.default = scoring(8, input_tokens=5001)
        yield server


@pytest.fixture
def run(study, server):
    """On each of six logs, it shares one step with the people and has one of its own."""
    study.set(annotators_per_log=2)
    study.add_logs(*LOGS)
    for _ in LOGS:
        study.ann.label(2, 5)
    tries = [a_sample(log, said(2), said(7)) for log in LOGS]
    return add_run(study, *tries, against="live:1", model="other")


def ask(person, path):
    person.call("GET", path)
    run_jobs()
    return person.call("GET", path).json()


def start(study, run, model=JUDGE, budget=1_000_000, **options):
    path = f"runs/{run.pk}/judge/"
    reply = study.researcher.call("POST", path, model=model, budget_tokens=budget, **options)
    assert reply.status_code == 202, reply.content


def judged(study, run, *arguments, **options):
    start(study, run, *arguments, **options)
    run_jobs()
    status = ask(study.researcher, f"runs/{run.pk}/judge/")
    return status["judging"], status["opinion"]


def estimate(study, run, model=JUDGE):
    return ask(study.researcher, f"runs/{run.pk}/judge/estimate/?model={model}")


def during_a_call(monkeypatch, deed):
    def judging(case, model):
        deed()
        return judge(case, model)

    monkeypatch.setattr(working, "judge", judging)


@either_provider
def test_the_estimate_makes_no_call_and_nothing_is_paid_twice(study, run, server, model):
    assert (estimate(study, run, model)["cost"]["calls"], server.requests) == (6, [])
    server.queue(scoring(2, overall=5, input_tokens=5001))
    judging, opinion = judged(study, run, model)
    assert (judging["state"], judging["done"], judging["total"]) == ("done", 6, 6)
    assert judging["tokens"] == 6 * 5021
    assert (opinion["reason"]["value"], opinion["overall"]["value"]) == (7, 7.5)
    assert (opinion["judge"], opinion["finished"], opinion["own_model"]) == (model, True, False)
    assert estimate(study, run, model)["cost"]["calls"] == 0
    assert judged(study, run, model)[1] == opinion
    assert len(server.requests) == 6


def test_a_run_with_the_same_texts_gets_the_verdicts_free_and_keeps_them(study, run, server):
    opinion = judged(study, run)[1]
    twin = add_run(study, *samples.each(run), name="Twin", against="live:1")
    assert estimate(study, twin)["cost"]["calls"] == 0
    assert judged(study, twin)[0]["tokens"] == 0
    run.delete()
    assert queries.opinion_of(twin, bases.named(study.project, "live:1"), "").scored == 6
    assert (opinion["scored"], len(server.requests), Verdict.objects.count()) == (6, 6, 6)


def test_two_judges_are_never_mixed(study, run, server):
    judged(study, run)
    server.default = scoring(3, input_tokens=5001)
    opinion = judged(study, run, "anthropic:scripted", budget=6000)[1]
    assert (opinion["overall"]["value"], opinion["scored"], opinion["waiting"]) == (3, 1, 5)
    assert judged(study, run)[1]["overall"]["value"] == 8
    assert len(server.requests) == 7


@either_provider
def test_failed_calls_are_missing_and_can_be_retried_alone(study, run, server, model):
    server.queue(Say("Two out of ten."), scoring(11), *[Status(500)] * 3)
    opinion = judged(study, run, model)[1]
    assert (opinion["scored"], opinion["missing"], opinion["overall"]["value"]) == (3, 3, 8)
    first = ask(study.researcher, f"runs/{run.pk}/judge/verdicts/")["results"][0]["steps"][0]
    assert (first["overall"], first["why_missing"]) == (None, "the reply was prose, not JSON")
    assert estimate(study, run, model)["retry_cost"]["calls"] == 3
    server.requests.clear()
    assert (judged(study, run, model)[1]["missing"], server.requests) == (3, [])
    opinion = judged(study, run, model, retry_missing=True)[1]
    assert (opinion["scored"], opinion["missing"], len(server.requests)) == (6, 0, 3)


@either_provider
@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Status(401, "Bad key sk-SECRET"), "refused access"),
        (Status(429, kind="insufficient_quota"), "no credit left"),
    ],
)
def test_a_wrong_key_or_no_credit_stops_it_at_once(study, run, server, model, reply, message):
    server.queue(server.default, reply)
    judging, opinion = judged(study, run, model)
    assert (judging["state"], len(server.requests)) == ("failed", 2)
    assert message in judging["error"]
    assert "SECRET" not in judging["error"]
    assert (opinion["scored"], opinion["missing"], opinion["finished"]) == (1, 0, False)
    assert (judged(study, run, model)[1]["scored"], len(server.requests)) == (6, 7)


@either_provider
def test_an_outage_stops_it_and_leaves_no_score_missing(study, run, server, model, monkeypatch):
    monkeypatch.setattr(working, "TURN_SECONDS", 0)
    server.queue(HangUp())
    server.default = Status(503)
    judging, opinion = judged(study, run, model)
    assert (judging["state"], opinion["missing"], opinion["waiting"]) == ("failed", 0, 6)
    assert (opinion["overall"]["value"], len(server.requests)) == (None, 9)
    server.default = scoring(8, input_tokens=5001)
    assert judged(study, run, model)[1]["scored"] == 6


@pytest.mark.parametrize("status", [400, 500])
@pytest.mark.parametrize("bad", ["0", "5", "024", "0123"])
def test_logs_that_upset_the_server_are_missing_alone(study, run, server, status, bad, monkeypatch):
    def answer(request):
        upset = any(f"of log{n}" in request.prompt for n in bad)
        return Status(status) if upset else scoring(8, input_tokens=5001)(request)

    monkeypatch.setattr(working, "TURN_SECONDS", 0)
    server.default = answer
    if bad == "0123":
        assert judged(study, run)[0]["state"] == "failed"
    for retry in (False, True):
        judging, opinion = judged(study, run, retry_missing=retry)
        counts = (opinion["missing"], opinion["scored"])
        assert (judging["state"], counts) == ("done", (len(bad), 6 - len(bad)))


@pytest.mark.parametrize("calls", [0, 1])
def test_archiving_ends_the_spending(study, run, server, monkeypatch, calls):
    start(study, run)
    if calls:
        during_a_call(monkeypatch, lambda: study.set(state="archived"))
    else:
        study.set(state="archived")
    run_jobs()
    assert (queries.judging_of(run).state, len(server.requests)) == ("cancelled", calls)


def test_starting_and_cancelling_are_in_the_audit_trail(study, run):
    start(study, run, budget=9000)
    for _ in range(2):
        study.admin.call("POST", f"runs/{run.pk}/judge/cancel/")
    started = f"Started judging the run {run.name} by {JUDGE}, with a budget of 9,000 tokens."
    assert list(study.project.events.values_list("actor", "text")[:2]) == [
        ("admin", f"Cancelled the judging of the run {run.name}."),
        ("researcher", started),
    ]


def test_it_stops_at_its_budget_and_resumes(study, run, server):
    judging, opinion = judged(study, run, budget=10_500)
    assert (judging["state"], judging["tokens"]) == ("over_budget", 10_042)
    assert (opinion["scored"], opinion["waiting"], opinion["finished"]) == (2, 4, False)
    assert "Unfinished" in study.researcher.pages.get(f"{run.get_absolute_url()}judge/").text
    assert (judged(study, run)[1]["scored"], len(server.requests)) == (6, 6)


def test_a_server_that_counts_no_tokens_still_meets_the_budget(study, run, server):
    server.queue(*[lambda r: Say(scoring(8)(r).content, input_tokens=0, output_tokens=0)] * 6)
    cost = estimate(study, run)["cost"]
    judging, opinion = judged(study, run, budget=cost["input_tokens"] // 2)
    assert (judging["state"], opinion["scored"]) == ("over_budget", 2)


def test_cancelling_keeps_the_call_that_is_under_way(study, run, server, monkeypatch):
    during_a_call(monkeypatch, lambda: study.admin.call("POST", f"runs/{run.pk}/judge/cancel/"))
    judging, opinion = judged(study, run)
    assert (judging["state"], opinion["scored"], len(server.requests)) == ("cancelled", 1, 1)


def test_it_is_started_once_and_cancelled_without_a_worker(study, run, server):
    start(study, run)
    again = study.admin.call("POST", f"runs/{run.pk}/judge/", model=JUDGE, budget_tokens=5)
    assert (again.status_code, Judging.objects.get().budget_tokens) == (409, 1_000_000)
    services.cancel(study.admin.member, run)
    assert queries.judging_of(run).state == "cancelled"
    run_jobs()
    assert server.requests == []


def test_it_hands_the_queue_on_and_waits_its_turn(study, run, server, monkeypatch):
    turns = []
    monkeypatch.setattr(working, "TURN_SECONDS", 0)
    monkeypatch.setattr(working.pacing, "wait_turn", lambda name, progress: turns.append(name))
    start(study, run)
    first = Judging.objects.get().job
    running.run(first.pk)
    assert (len(server.requests), queries.judging_of(run).state) == (1, "running")
    working.take_turn(progress=lambda fraction: None, **first.arguments)  # as after a crash
    assert len(server.requests) == 1
    run_jobs()
    assert (turns, queries.judging_of(run).state) == ([JUDGE] * 6, "done")


def test_it_fails_when_its_workers_keep_dying(study, run):
    start(study, run)
    before = queries.version([run])
    lapsed = timezone.now() - timedelta(seconds=1)
    Job.objects.filter(kind="judging.judge").update(
        state="running", attempts=3, leased_until=lapsed
    )
    running.reclaim_lapsed()
    assert queries.judging_of(run).state == "failed"
    assert queries.version([run]) != before


def test_deleting_the_run_ends_its_judging(study, run, server, monkeypatch):
    start(study, run)
    during_a_call(monkeypatch, run.delete)
    run_jobs()
    assert (len(server.requests), Verdict.objects.count()) == (1, 0)
    assert Job.objects.get(kind="judging.judge").state == "done"


@pytest.mark.parametrize("change", ["vote", "edit", "prediction"])
def test_a_changed_text_is_out_of_date_and_not_counted(study, run, server, change):
    server.queue(scoring(2, input_tokens=5001))
    assert judged(study, run)[1]["overall"]["value"] == 7
    if change == "vote":
        study.bob.label(2)
    elif change == "edit":
        words = points("A reviewer's words.", study.ann.member.pseudonym)
        assert do(study.reviewer, "edit", 2, "log0", **words).status_code == 200
    else:
        samples.store(run, [(study.log("log0").pk, a_sample("log0", said(2, "New.")))])
        run.version += 1
        run.save()
    opinion = ask(study.researcher, f"runs/{run.pk}/judge/")["opinion"]
    assert (opinion["out_of_date"], opinion["changed"], opinion["scored"]) == (True, 1, 5)
    assert opinion["overall"]["value"] == 8
    assert "Out of date" in study.researcher.pages.get(f"{run.get_absolute_url()}judge/").text
    assert (judged(study, run)[1]["out_of_date"], len(server.requests)) == (False, 7)


def test_steps_without_texts_cost_nothing_and_lower_nothing(study, run, server):
    tries = [a_sample("log0", 2), a_sample("log1", {"step": 2, "reason": "Only this."})]
    terse = add_run(study, *tries, name="Terse", against="live:1")
    opinion = judged(study, terse)[1]
    assert (opinion["steps"], opinion["not_applicable"], len(server.requests)) == (2, 1, 1)
    assert (opinion["reason"]["value"], opinion["ideal_action"]["value"]) == (8, None)
    assert "from both the run and the people" in opinion["ideal_action"]["reason"]


@pytest.mark.parametrize(
    ("model", "own"),
    [(JUDGE, True), ("a:b, Scripted", True), ("scripted-2", False), ("", False)],
)
def test_the_page_names_the_judge_and_warns_of_its_own_model(study, run, model, own):
    run.model = model
    run.save()
    judged(study, run)
    page = study.researcher.pages.get(f"{run.get_absolute_url()}judge/").text
    assert all(words in page for words in (JUDGE, "a model’s opinion", queries.COVERS))
    assert (queries.OWN_MODEL in page) == own


def test_totals_cost_no_blindness_and_verdicts_do(study, run):
    judged(study, run)
    blind, path = study.join("blind", Role.ADMIN), f"runs/{run.pk}/judge/"
    assert ask(blind, path)["opinion"]["scored"] == 6
    listed = blind.call("GET", f"{path}verdicts/").json()
    assert (listed["results"], listed["withheld"]) == ([], 6)
    page = f"/projects/study/{path}verdicts/"
    assert "6 logs that you could still label" in blind.pages.get(page).text
    assert "you never can" in blind.pages.post(page).text
    assert not Exposure.objects.filter(member=blind.member).exists()
    assert "MODEL-REASON" in blind.pages.post(page, {"reveal": ""}, follow=True).text
    assert blind.call("POST", "next/").status_code == 204
    assert Event.objects.filter(actor="blind", topic="reveals").count() == 1


@pytest.mark.parametrize(
    "body",
    [
        {"model": "openai:unoffered", "budget_tokens": 9},
        {"model": JUDGE, "budget_tokens": 0},
        {"model": JUDGE},
    ],
)
def test_a_bad_start_stores_nothing(study, run, body):
    assert study.admin.call("POST", f"runs/{run.pk}/judge/", **body).status_code == 400
    page = f"{run.get_absolute_url()}judge/?model={body['model']}"
    reply = study.admin.pages.post(page, {"budget_tokens": body.get("budget_tokens", "")})
    assert (reply.status_code, Judging.objects.count()) == (400, 0)


def test_an_unjudged_run_has_no_opinion_and_a_version_is_cheap(
    study, run, django_assert_max_num_queries
):
    assert queries.opinion_of(run, bases.named(study.project, "live"), "") is None
    judged(study, run)
    with django_assert_max_num_queries(3):
        queries.version([run])
