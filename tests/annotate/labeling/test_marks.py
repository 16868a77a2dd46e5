from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from annotate.labeling.models import Annotation, Mark, Submission
from tests.study import at_once, run_jobs


@pytest.fixture
def draft(study):
    study.add_logs("one")
    return study.ann.claim()


def test_a_save_answers_with_the_whole_mark(study, draft):
    fields = {"category": "Planning Error", "quote": "Turn 3", "decisive": True}
    assert study.ann.mark(draft, 3, reason="Why", ideal_action="How", **fields).json() == {
        "step": 3,
        "failure": True,
        "reason": "Why",
        "ideal_action": "How",
        "revision": 1,
        "writers": {},
        **fields,
    }


def test_text_is_stored_exactly_as_typed(study, draft):
    text = "  =渡轮 🙂\u00a0\u2028\r\n<b>x</b>\n\n"
    study.ann.mark(draft, 0, reason=text)
    assert Mark.objects.get().reason == text


def test_characters_that_no_database_takes_do_not_cost_the_text(study, draft):
    assert study.ann.mark(draft, 0, reason="a\x00b\ud800c").json()["reason"] == "a\ufffdb\ufffdc"


def test_an_old_save_cannot_overwrite_a_newer_one(study, draft):
    study.ann.mark(draft, 1, reason="first", revision=0)
    study.ann.mark(draft, 1, reason="second", revision=1)
    late = study.ann.mark(draft, 1, reason="first", revision=0)
    assert (late.status_code, late.json()["mark"]["reason"]) == (409, "second")
    assert Mark.objects.get().reason == "second"


def test_a_retry_is_stored_once(study, draft):
    replies = [study.ann.mark(draft, 1, revision=0) for _ in range(2)]
    assert [reply.json()["revision"] for reply in replies] == [1, 1]


def test_of_saves_to_one_revision_at_once_only_one_is_taken(shared_study):
    shared_study.add_logs("one")
    save = partial(shared_study.ann.mark, shared_study.ann.claim(), 1, revision=0)
    replies = at_once(*(partial(save, reason=f"text {n}") for n in range(6)))
    [taken] = [reply.json() for reply in replies if reply.status_code == 200]
    assert Mark.objects.get().reason == taken["reason"]


def test_a_save_after_submit_is_refused(study, draft):
    study.ann.label(1, reason="final")
    assert study.ann.mark(draft, 1, reason="late").json()["code"] == "submitted"
    assert Mark.objects.get().reason == "final"


def test_marking_again_brings_the_text_back(study, draft):
    study.ann.mark(draft, 1, reason="Hard-won words")
    assert study.ann.call("DELETE", f"{draft}marks/1/").status_code == 204
    assert not Mark.objects.get().failure
    assert study.ann.call("PUT", f"{draft}marks/1/").json()["reason"] == "Hard-won words"


def test_an_unmarked_step_is_no_vote(study, draft):
    study.ann.mark(draft, 1, failure=False)
    study.ann.label(2)
    assert [mark["step"] for mark in Submission.objects.get().marks] == [2]


@pytest.mark.parametrize(
    ("step", "fields", "named"),
    [
        (999, {}, "step"),
        (9, {}, "step"),
        (-1, {}, "step"),
        ("x", {}, "step"),
        (10**25, {}, "step"),
        (1, {"category": "Gremlins"}, "category"),
        (1, {"reason": "x" * 20_001}, "reason"),
        (1, {"reason": 7}, "reason"),
        (1, {"idealaction": "A typo"}, "idealaction"),
        (1, {"revision": -1}, "revision"),
    ],
)
def test_a_bad_mark_is_refused_by_field(study, draft, step, fields, named):
    reply = study.ann.mark(draft, step, **fields)
    assert (reply.status_code, list(reply.json()["fields"])) == (400, [named])
    assert reply.json()["detail"].startswith(named)
    assert not Mark.objects.exists()


@pytest.mark.parametrize("body", ["{", "[1]", '"text"', "null", "[" * 100_000, b"\xff"])
def test_a_body_that_is_no_object_is_refused(study, draft, body):
    reply = study.ann.api.put(f"/api/v1{draft}marks/1/", body, "application/json")
    assert (reply.status_code, "detail" in reply.json()) == (400, True)


def test_submit_asks_for_what_is_missing(study, draft):
    study.ann.mark(draft, 1, reason=" \n")
    study.ann.mark(draft, 2, ideal_action="")
    assert study.ann.call("POST", f"{draft}submit/").json()["missing"] == [
        {"step": 1, "field": "reason"},
        {"step": 2, "field": "ideal_action"},
    ]
    assert not Submission.objects.exists()


def test_submitting_twice_at_once_is_one_submission(shared_study):
    shared_study.add_logs("one")
    submit = partial(shared_study.ann.call, "POST", f"{shared_study.ann.claim()}submit/")
    assert {reply.status_code for reply in at_once(*[submit] * 5)} == {200}
    assert (Submission.objects.count(), shared_study.log("one").submitted) == (1, 1)


def test_the_submitted_version_keeps_its_slot_and_vote_during_a_revision(study, draft):
    study.set(annotators_per_log=1)
    study.ann.label(1)
    study.ann.call("POST", f"{draft}revise/")
    study.ann.call("DELETE", f"{draft}marks/1/")
    study.ann.mark(draft, 5)
    assert study.bob.call("POST", "next/").status_code == 204
    assert [step["step"] for step in study.researcher.gold()[0]["gold"]] == [1]

    study.ann.call("POST", f"{draft}submit/")
    run_jobs()
    assert [step["step"] for step in study.researcher.gold()[0]["gold"]] == [5]
    history = study.ann.call("GET", f"{draft}history/").json()
    assert [[mark["step"] for mark in version["marks"]] for version in history] == [[1], [5]]
    assert study.log("one").submitted == 1


def test_editing_the_categories_does_not_change_what_a_mark_means(study, draft):
    study.ann.mark(draft, 1, category="Planning Error")
    study.admin.call("PATCH", "", categories=[{"name": "Bad plan"}])
    assert study.ann.mark(draft, 1, category="Planning Error", reason="More").status_code == 200
    assert Mark.objects.get().category == "Planning Error"
    assert study.ann.call("GET", "").json()["categories"] == [
        {"name": "Bad plan", "description": ""}
    ]


def test_active_time_cannot_exceed_the_time_that_passed(study, draft):
    Annotation.objects.update(timed_until=timezone.now() - timedelta(seconds=100))
    report = partial(study.ann.call, "POST", f"{draft}activity/", seconds=60)
    assert report(read=[0, 2]).json()["active_seconds"] == 60
    reply = report(read=[1, 2], position=2).json()
    assert 100 <= reply["active_seconds"] < 120
    assert (reply["read"], reply["position"]) == ([0, 1, 2], 2)


def test_people_list_only_their_own_work(study, draft):
    study.bob.label(1)
    listed = study.ann.call("GET", "annotations/").json()["results"]
    assert [(f"/annotations/{each['id']}/", each["state"]) for each in listed] == [(draft, "draft")]


def test_active_time_is_kept_by_the_day_on_which_it_was_spent(study):
    study.add_logs("timed")
    draft = study.ann.claim()
    annotations, yesterday = study.ann.member.annotations, timezone.now() - timedelta(days=1)
    annotations.update(timed_until=yesterday, active_seconds=30)
    annotations.get().days.create(day=yesterday.date(), seconds=30)
    for _ in range(2):
        study.ann.call("POST", f"{draft}activity/", seconds=20)
    annotation = annotations.get()
    assert annotation.active_seconds == 70
    assert list(annotation.days.order_by("day").values_list("seconds", flat=True)) == [30, 40]
