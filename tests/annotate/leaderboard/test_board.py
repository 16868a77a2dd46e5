import re

import pytest
from django.template import RequestContext, Template

from annotate.leaderboard import tasks
from annotate.projects.models import Role
from annotate.runs import services
from annotate.runs.models import Report, RunState
from attribution.labels import Usage
from tests.judging import scoring
from tests.launching import offer
from tests.leaderboards import LOGS, a_run, counted, label, page
from tests.runs import a_sample, add_run
from tests.scripted_model import ScriptedModel
from tests.study import a_log, run_jobs

PAGE = "/projects/study/leaderboard/"


@pytest.fixture
def labelled(study):
    label(study)
    return study


def names(board):
    return [run["name"] for run in board["runs"]]


def order(text):
    return re.findall(r'class="who"><a [^>]+><bdi>(.*?)</bdi>', text)


def test_a_job_counts_the_board_and_a_change_makes_it_stale(labelled):
    reader = labelled.researcher
    a_run(labelled, "good", 6)
    assert reader.call("GET", "leaderboard/").status_code == 202
    assert "Counting the scores" in reader.pages.get(PAGE).text
    run_jobs()
    board = reader.call("GET", "leaderboard/").json()
    assert (board["against"], board["logs"], board["stale"]) == ("live:2", 8, False)
    assert board["runs"][0]["metrics"]["step_accuracy"]["value"] == 0.75
    assert (len(board["baselines"]), board["human"]["annotations"]) == (4, 16)

    labelled.add_labels("log7,z,6,,r\nlog7,w,6,,r\n")
    assert reader.call("GET", "leaderboard/").json()["stale"]
    assert "out of date" in reader.pages.get(PAGE).text
    assert reader.call("GET", "leaderboard/scores.csv").json()["code"] == "counting"
    assert counted(reader).json()["runs"][0]["metrics"]["step_accuracy"]["value"] == 0.875


def test_a_failed_count_is_reported(labelled, monkeypatch):
    a_run(labelled, "good", 6)

    def fail(*arguments):
        raise services.Conflict("The release is damaged.")

    monkeypatch.setattr(tasks, "measure_board", fail)
    assert "The release is damaged." in counted(labelled.researcher).json()["detail"]
    text = labelled.researcher.pages.get(PAGE).text
    assert "The release is damaged." in text
    assert "data-live" not in text


def test_the_board_names_no_log_and_exposes_nobody(labelled):
    add_run(labelled, a_sample("log0", 99), a_sample("log1", failure="cut"), against="live:2")
    reply = counted(labelled.researcher)
    assert reply.json()["runs"][0]["coverage"] == {
        "missing_logs": 6,
        "failed_logs": 1,
        "unusable_logs": 1,
        "impossible_steps": 1,
        "pooled_logs": 0,
        "samples": 2,
        "failed_samples": {"cut": 1},
    }
    text = page(labelled.researcher)
    assert "1 of 2 samples failed (1 cut)" in text
    assert not re.search(r"log\d", reply.text + text)
    assert not labelled.researcher.member.exposures.exists()


def test_it_opens_on_the_basis_and_split_of_most_runs_and_lists_the_rest(study):
    ids = [f"{split}/{n}" for split in "AB" for n in range(2)]
    study.add_logs(*(a_log(id, split=id[0], references=[{"step": 1}]) for id in ids))
    for name, split, against in (
        ("a", "A", "live"),
        ("b", "B", ""),
        ("b2", "B", ""),
        ("all", "", ""),
    ):
        add_run(study, a_sample(f"{split or 'A'}/0", 1), name=name, split=split, against=against)
    services.set_state(add_run(study, name="busy"), RunState.WORKING)

    board = counted(study.researcher).json()
    assert (board["against"], board["split"], board["logs"]) == ("references", "B", 2)
    assert names(board) == ["b", "b2", "all"]
    assert {run["name"]: run["reason"] for run in board["absent"]} == {
        "a": "It covers only the split A.",
        "busy": "It is still working.",
    }
    whole = counted(study.researcher, split="").json()
    assert (names(whole), whole["runs"][0]["metrics"]["recall"]["value"]) == (["all"], 0.25)
    counts = re.findall(r'<bdi>([\w ]+)</bdi> <span class="hint">(\d) run', page(study.researcher))
    assert counts == [("All logs", "1"), ("A", "2"), ("B", "3")]


def test_it_counts_the_logs_and_the_annotators_that_are_left_out(labelled):
    labelled.add_logs("clean", "unread")
    labelled.ann.label(1)
    labelled.add_labels("clean,x,,,\nclean,y,,,\n")
    ann = labelled.ann.member
    labelled.admin.call("PUT", f"members/{ann.pk}/left-out/", left_out=True)
    board = counted(labelled.researcher, against="live:2").json()
    assert board["left_out"] == {"fewer than 2 annotations": 1, "nobody marked a step": 1}
    assert board["left_out_annotators"] == {ann.pseudonym: 1}


def test_the_page_ranks_and_says_whether_gaps_are_noise(labelled):
    worst, near = a_run(labelled, "worst", 0), a_run(labelled, "near", 7)
    best = a_run(labelled, "best", 8)
    text = page(labelled.researcher)
    assert order(text) == ["best", "near", "worst"]
    assert "the gap between best and near could be noise" in text
    assert f"/projects/study/runs/{near.pk}/people/?against=live%3A2" in text
    text = page(labelled.researcher, first=worst.pk, second=best.pk)
    assert "best is ahead of worst by more than noise" in text
    assert "-100.0 points" in text
    assert "Choose two different runs" in page(labelled.researcher, first=best.pk, second=best.pk)


def test_less_is_better_for_cost_and_the_unrecorded_come_last(labelled):
    a_run(labelled, "unrecorded", 8)
    for name, tokens, tries in (("dear", 90_000, 3), ("cheap", 100, 1)):
        usage = Usage(calls=1, input_tokens=tokens)
        samples = [a_sample(log, 2, sample=n, usage=usage) for log in LOGS for n in range(tries)]
        add_run(labelled, *samples, name=name, against="live:2")
    text = page(labelled.researcher, by="tokens")
    assert order(text) == ["cheap", "dear", "unrecorded"]
    assert "The run records no tokens" in text
    assert "Tokens a log (log scale)" in text
    assert text.count("<title>dear, 2 samples: 50.0%") == 2


@pytest.mark.parametrize("logs", [LOGS[:4], LOGS], ids=["few samples", "few usable steps"])
def test_a_thin_run_is_withheld_from_someone_who_could_label_its_logs(labelled, logs):
    tries = [a_sample(log, 2 if log in LOGS[:4] else 99) for log in logs]
    add_run(labelled, *tries, name="thin", against="live:2")
    a_run(labelled, "whole", 6)
    blind = labelled.join("lead", Role.ADMIN)
    board = counted(blind).json()
    assert (names(board), board["runs"][0]["against_runs"]) == (["whole"], {})
    assert "withheld" in board["absent"][0]["reason"]
    assert order(page(blind)) == ["whole"]
    assert '"thin","run"' not in counted(blind, "scores.csv").text
    assert names(counted(labelled.researcher).json()) == ["thin", "whole"]


def test_a_thin_board_is_withheld_whole_even_while_it_is_stale(study):
    study.add_logs(*LOGS)
    study.add_labels("log0,x,2,,r\n")
    blind = study.join("lead", Role.ADMIN)
    assert counted(blind, against="live:1").json()["code"] == "withheld"
    assert counted(blind, "scores.md", against="live:1").status_code == 403
    study.add_labels("".join(f"{log},x,2,,r\n" for log in LOGS[1:]))
    text = blind.pages.get(PAGE, {"against": "live:1"}).text
    assert "withheld" in text
    assert "Baseline:" not in text
    assert "Baseline:" in page(blind, against="live:1")


def test_the_judges_scores_are_marked_as_a_models_opinion(labelled, settings):
    said = {"step": 7, "reason": "Why", "ideal_action": "How"}
    run = add_run(labelled, *(a_sample(log, said) for log in LOGS), against="live:2")
    assert counted(labelled.researcher).json()["runs"][0]["opinion"] is None
    with ScriptedModel() as server:
        offer(settings, server, "openai:scripted")
        server.default = scoring(8, input_tokens=5001)
        path = f"runs/{run.pk}/judge/"
        labelled.researcher.call("POST", path, model="openai:scripted", budget_tokens=1_000_000)
        run_jobs()
    text = page(labelled.researcher, by="judged_reason")
    for shown in ("a model’s opinion, and no person’s", "Judged by openai:scripted", ">8.0<"):
        assert shown in text
    for path in ("scores.csv", "scores.md", "scores.tex"):
        assert "model's opinion" in counted(labelled.researcher, path, by="judged_reason").text


@pytest.mark.parametrize("field", ["against", "split", "by"])
def test_an_unknown_choice_is_refused_by_name(study, field):
    reply = study.researcher.call("GET", f"leaderboard/scores.csv?{field}=nonesuch")
    assert (reply.status_code, list(reply.json()["fields"])) == (400, [field])
    assert study.researcher.pages.get(PAGE, {field: "nonesuch"}).status_code == 400
    assert not Report.objects.exists()


def test_an_empty_board_says_what_to_do(study):
    assert "Choose another basis" in page(study.researcher)
    label(study)
    text = page(study.researcher)
    assert "Bring or make a run" in text
    assert "People, each against the others" in text


def test_a_runs_own_page_can_show_its_scores(labelled, rf):
    run, request = a_run(labelled, "good", 6, invented=True), rf.get("/")
    request.member = labelled.researcher.member
    template = Template("{% load leaderboard %}{% run_scores run %}")
    assert "data-live" in template.render(RequestContext(request, {"run": run}))
    run_jobs()
    text = template.render(RequestContext(request, {"run": run}))
    for shown in ("75.0%", "8 logs", "2 or more annotations", "sample: invented"):
        assert shown in text
