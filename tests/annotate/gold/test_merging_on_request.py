from threading import Event

import pytest
from django.db import connection

from annotate.gold import merges
from annotate.gold.models import MergeRun
from annotate.jobs import running
from annotate.jobs.models import Job
from annotate.jobs.services import enqueue
from tests.annotate.gold.deeds import do, points, step_of
from tests.scripted_model import Say, ScriptedModel, Status, valid_merge
from tests.study import at_once, run_jobs


def reversed_merge(request):
    return Say({part: found[::-1] for part, found in valid_merge(request).content.items()})


def run(study, method="GET"):
    return study.reviewer.call(method, "review/merge/").json()


def figures(study):
    return tuple(run(study)[name] for name in ("state", "done", "total", "calls"))


def after_each_merge(monkeypatch, action):
    merge = merges.merge

    def watched(*arguments):
        merged = merge(*arguments)
        action()
        return merged

    monkeypatch.setattr(merges, "merge", watched)


def test_merging_again_asks_again_and_keeps_the_earlier_merge(example, scripted):
    do(example.reviewer, "merge-again")
    run_jobs()
    scripted.queue(reversed_merge)
    for _ in range(2):
        assert do(example.reviewer, "merge-again").json()["merging_again"]["under_way"]
    run_jobs()
    Job.objects.filter(kind="gold.merge_again").update(state="queued")
    run_jobs()
    step = step_of(example.reviewer)
    assert (step["gold"]["reason"][:2], len(scripted.requests)) == ("cy", 2)
    assert [version["merge"]["method"] for version in step["versions"]] == ["verbatim", "model"]


def test_a_new_merge_of_a_reviewed_text_waits_to_be_chosen(example, scripted):
    do(example.reviewer, "merge-again")
    do(example.reviewer, "edit", **points("Ours"))
    run_jobs()
    step = step_of(example.reviewer)
    assert (step["gold"]["reason"], step["gold"]["review"]) == ("Ours", "approved")
    [new] = [version for version in step["versions"] if version["proposed"]]
    step = do(example.reviewer, "choose", key=new["key"]).json()
    assert (step["gold"]["merge"]["method"], step["merging_again"]) == ("model", None)


@pytest.mark.parametrize(
    ("reply", "cause"), [(Status(401), "refused access"), (Say("Prose."), "prose, not JSON")]
)
def test_a_failed_try_says_why_and_leaves_the_text(example, scripted, reply, cause):
    do(example.reviewer, "merge-again")
    run_jobs()
    scripted.default = reply
    do(example.reviewer, "merge-again")
    run_jobs()
    step = step_of(example.reviewer)
    assert (step["gold"]["merge"]["method"], step["merging_again"]["failed"]) == ("model", True)
    assert cause in step["merging_again"]["message"]


def test_without_a_model_it_says_how_to_set_one(example):
    for reply in (do(example.reviewer, "merge-again").json(), run(example, "POST")):
        assert "RASHOMON_MERGE_MODEL" in reply["detail"]
    assert not Job.objects.filter(kind__startswith="gold.merge").exists()


def test_one_text_is_nothing_to_merge(example, scripted):
    assert do(example.reviewer, "merge-again", 3).json()["code"] == "nothing_to_merge"


def test_a_project_merge_skips_reviewed_texts_and_pays_once(example, scripted):
    do(example.reviewer, "approve")
    scripted.queue(Say("Prose.", input_tokens=101), Say("Prose.", input_tokens=101))
    scripted.queue(lambda request: Say(valid_merge(request).content, input_tokens=301))
    run(example, "POST")
    run_jobs()
    progress = run(example)
    del progress["started_at"]
    assert progress == {
        "state": "done",
        "error": "",
        "done": 2,
        "total": 2,
        "merged": 1,
        "verbatim": 1,
        "calls": 3,
        "input_tokens": 503,
        "output_tokens": 60,
    }
    assert step_of(example.reviewer)["gold"]["merge"]["note"].endswith("a reviewer chose so.")
    run(example, "POST")
    run_jobs()
    assert (figures(example), len(scripted.requests)) == (("done", 0, 0, 0), 3)


def test_it_can_be_cancelled_and_resumed(example, scripted, monkeypatch):
    run(example, "POST")
    assert run(example, "DELETE")["state"] == "cancelled"
    run(example, "POST")
    during = []
    with monkeypatch.context() as patch:
        after_each_merge(patch, lambda: during.extend(run(example, m) for m in ("DELETE", "POST")))
        run_jobs()
    assert (during[0]["state"], during[1]["code"]) == ("cancelling", "conflict")
    assert figures(example) == ("cancelled", 1, 3, 1)
    run(example, "POST")
    run_jobs()
    assert (figures(example), len(scripted.requests)) == (("done", 3, 3, 3), 3)


def test_it_goes_on_after_a_restart(example, scripted, monkeypatch):
    run(example, "POST")
    with monkeypatch.context() as patch:
        patch.setattr(running, "stopping", Event())
        after_each_merge(patch, running.stopping.set)
        running.run(MergeRun.objects.get().job_id)
    assert figures(example) == ("queued", 1, 3, 1)
    run_jobs()
    assert (figures(example), len(scripted.requests)) == (("done", 3, 3, 3), 3)


@pytest.mark.parametrize(("status", "cause"), [(401, "OPENAI_API_KEY"), (402, "no credit left")])
def test_a_wrong_key_or_no_credit_stops_it(example, scripted, status, cause):
    scripted.queue(valid_merge, Say("Prose."), Status(status))
    run(example, "POST")
    run_jobs()
    assert (figures(example), len(scripted.requests)) == (("failed", 1, 3, 2), 3)
    assert cause in example.researcher.pages.get("/projects/study/review/").text
    run(example, "POST")
    run_jobs()
    assert figures(example) == ("done", 3, 3, 4)


def test_a_step_that_is_approved_meanwhile_is_skipped(example, scripted, monkeypatch):
    after_each_merge(monkeypatch, lambda: do(example.reviewer, "approve", 8))
    run(example, "POST")
    run_jobs()
    assert figures(example) == ("done", 2, 2, 2)


def test_double_clicks_and_rival_jobs_pay_once(shared_study, settings, monkeypatch):
    study = shared_study
    study.add_logs("one")
    study.ann.label(1, 2, 3)
    study.bob.label(1, 2, 3)
    run_jobs()
    inside = []
    after_each_merge(monkeypatch, lambda: inside.append(connection.in_atomic_block))
    with ScriptedModel() as model:
        settings.MERGE_MODEL, settings.MERGE_BASE_URL = "openai:scripted", model.url
        at_once(lambda: run(study, "POST"), lambda: study.admin.call("POST", "review/merge/"))
        whole = Job.objects.get(kind="gold.merge_project")
        one = enqueue("gold.merge", log_id=study.log("one").pk)
        at_once(lambda: running.run(whole.pk), lambda: running.run(one.pk))
        run_jobs()
    assert (len(model.requests), inside, run(study)["state"]) == (3, [False] * 3, "done")
