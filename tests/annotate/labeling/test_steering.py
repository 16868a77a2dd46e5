"""What an admin can do to who labels what."""

from functools import partial

import pytest

from annotate.labeling.models import Annotation
from tests.slots import go_idle, offered, taken
from tests.study import at_once, run_jobs

PAGE = "/projects/study/assignment/"


def steer(study, *logs, **change):
    assert study.admin.call("PATCH", "assignment/", logs=logs, **change).status_code == 204


def assign(study, person, log, action="assign"):
    return study.admin.call("POST", f"assignment/{action}/", log=log, member=person.member.pk)


def change(study, person, **fields):
    return study.admin.call("PATCH", f"members/{person.member.pk}/", **fields)


def leave_out(study, person, left_out=True):
    reply = study.admin.call("PUT", f"members/{person.member.pk}/left-out/", left_out=left_out)
    run_jobs()
    return reply


def test_priority_comes_before_started_logs(study):
    study.add_logs("low", "started", "high")
    study.add_labels("started,x,1,,r\nlow,x,1,,r\nlow,y,1,,r\n")
    steer(study, "high", priority=1)
    steer(study, "low", priority=-1)
    given = [study.ann.call("GET", study.ann.label()).json()["log"] for _ in range(3)]
    assert given == ["high", "started", "low"]


def test_an_unknown_log_changes_none_of_the_others(study):
    study.add_logs("one")
    reply = study.admin.call("PATCH", "assignment/", logs=["one", "nil"], retired=True)
    assert (reply.status_code, study.log("one").retired) == (400, False)
    assert "nil" in reply.json()["detail"]


def test_an_assigned_log_waits_for_its_person(study):
    study.set(annotators_per_log=1)
    study.add_logs("one", "two")
    assert assign(study, study.ann, "two").status_code == 204
    draft = study.ann.claim()
    study.ann.mark(draft, 1)
    go_idle(study.ann)
    study.bob.label()
    assert (offered(study.bob), offered(study.ann)) == (204, "two")


def test_an_assigned_log_comes_after_the_one_in_hand(study):
    study.add_logs("one", "two", "three")
    study.ann.claim()
    assign(study, study.ann, "three")
    assert offered(study.ann) == "one"
    study.ann.label()
    assert offered(study.ann) == "three"


@pytest.mark.parametrize(
    ("who", "log", "cause"),
    [
        ("newcomer", "free", "may not label"),
        ("ann", "full", "already had"),
        ("bob", "full", "no open slot"),
        ("bob", "retired", "is retired"),
        ("lead", "free", "has seen the results"),
        ("ann", "free", "reached their cap"),
    ],
)
def test_an_assignment_that_would_break_a_rule_is_refused(study, who, log, cause):
    study.set(annotators_per_log=1)
    study.add_logs("full", "free", "retired")
    study.lead = study.join("lead", "admin")
    study.lead.call("POST", "results/free/")
    study.ann.label()
    change(study, study.ann, cap=1)
    steer(study, "retired", retired=True)
    reply = assign(study, getattr(study, who), log)
    assert (reply.status_code, Annotation.objects.count()) == (409, 1)
    assert cause in reply.json()["detail"]


def test_a_released_draft_keeps_its_text_and_does_not_take_the_slot_back(study):
    study.set(annotators_per_log=1)
    study.add_logs("one")
    draft = study.ann.claim()
    assert assign(study, study.ann, "one", "release").status_code == 204
    assert study.ann.mark(draft, 1, reason="Mid-sentence").status_code == 200
    assert (offered(study.ann), taken(study, "one")) == (204, 0)
    assert "taken this log back" in study.ann.call("POST", f"{draft}submit/").json()["detail"]

    assign(study, study.ann, "one")
    submitted = study.ann.call("POST", f"{draft}submit/").json()
    assert (submitted["state"], submitted["marks"][0]["reason"]) == ("submitted", "Mid-sentence")
    assert assign(study, study.ann, "one", "release").status_code == 409


def test_a_cap_counts_submitted_logs_and_not_skips(study):
    study.add_logs("one", "two", "three", "four")
    change(study, study.ann, cap=2)
    study.ann.call("POST", f"{study.ann.claim()}skip/", reason="No")
    study.ann.label()
    study.ann.label()
    assert offered(study.ann) == 204
    assert "done your share of 2 logs" in study.ann.pages.get("/projects/study/").text
    assert change(study, study.ann, cap=None).json()["cap"] is None
    assert offered(study.ann) == "four"


def test_a_lapsed_draft_cannot_take_someone_past_their_cap(study):
    study.add_logs("one", "two")
    late = study.ann.claim()
    go_idle(study.ann)
    change(study, study.ann, cap=1)
    assign(study, study.ann, "two")
    assert study.ann.call("POST", f"{late}submit/").json()["code"] == "no_slot"


def test_a_pause_stops_new_logs_but_not_the_one_in_hand(study):
    study.add_logs("one", "two")
    draft = study.ann.claim()
    study.admin.pages.post("/projects/study/state/", {"state": "paused"})
    assert study.bob.call("POST", "next/").json()["code"] == "paused"
    assert "is paused" in study.bob.pages.post("/projects/study/next/", follow=True).text
    assert study.ann.label(1) == draft
    study.admin.call("PATCH", "", state="active")
    assert offered(study.bob) == "one"


def test_a_retired_log_leaves_the_pool_the_gold_and_the_statistics_until_it_is_restored(study):
    study.add_logs("one", "two", "three")
    study.add_labels("".join(f"{log},{who},1,,r\n" for log in ("one", "two") for who in "xyz"))
    draft = study.ann.claim()
    steer(study, "one", "three", retired=True)
    run_jobs()

    assert offered(study.bob) == 204
    assert "retired" in study.ann.call("POST", f"{draft}submit/").json()["detail"]
    assert [log["id"] for log in study.researcher.gold()] == ["two"]
    agreement = study.researcher.call("GET", "agreement/").json()
    assert (agreement["logs"], agreement["left_out"]["retired"], agreement["stale"]) == (
        1,
        2,
        False,
    )
    progress = study.researcher.call("GET", "progress/").json()
    assert [progress[name] for name in ("logs", "retired", "wanted")] == [1, 2, 3]

    steer(study, "one", "three", retired=False)
    run_jobs()
    assert study.researcher.call("GET", "agreement/").json()["logs"] == 2
    assert study.ann.call("POST", f"{draft}submit/").status_code == 200


def test_an_extra_opinion_opens_one_slot_on_a_log_that_stays_complete(study):
    study.set(annotators_per_log=1)
    study.add_logs("one")
    study.add_labels("one,x,1,,r\none,y,1,,r\n")
    for _ in range(2):  # a retry
        steer(study, "one", extra_opinions=1)
    assert (offered(study.ann), offered(study.bob)) == ("one", 204)
    progress = study.admin.call("GET", "progress/").json()
    assert [progress[name] for name in ("complete", "annotations", "wanted", "extra")] == [
        1,
        2,
        3,
        1,
    ]


def test_withdrawing_extra_opinions_keeps_those_that_were_given(study):
    study.set(annotators_per_log=1)
    study.add_logs("one")
    steer(study, "one", extra_opinions=2)
    study.ann.label()
    study.bob.label()
    steer(study, "one", extra_opinions=0)
    [log] = study.admin.call("GET", "assignment/").json()["results"]
    assert (log["annotations"], log["target"], offered(study.cy)) == (2, 2, 204)


def test_suspending_keeps_labels_frees_the_slot_and_still_saves_what_is_typed(study):
    study.set(annotators_per_log=1)
    study.add_logs("one", "two")
    study.ann.label(1)
    draft = study.ann.claim()
    change(study, study.ann, suspended=True)
    assert study.ann.mark(draft, 2).status_code == 200
    assert study.ann.call("POST", f"{draft}submit/").json()["code"] == "suspended"
    assert (offered(study.ann), offered(study.bob)) == (403, "two")
    assert study.researcher.gold()[0]["annotators"] == ["A04"]

    change(study, study.ann, suspended=False)
    assert study.ann.call("POST", f"{draft}submit/").json()["code"] == "no_slot"


def test_leaving_labels_out_reopens_logs_is_reported_and_can_be_undone(study):
    study.add_logs("one")
    for person, step in [(study.ann, 1), (study.bob, 1), (study.cy, 5)]:
        person.label(step)
    before = study.researcher.gold(), study.researcher.call("GET", "agreement/").json()["alpha"]

    leave_out(study, study.cy)
    [log] = study.researcher.gold(min_annotators=1)
    assert (log["annotators"], [step["step"] for step in log["gold"]]) == (["A04", "A05"], [1])
    agreement = study.researcher.call("GET", "agreement/").json()
    assert (agreement["alpha"]["value"], agreement["left_out_annotators"]) == (1, {"A06": 1})
    assert "labels of A06" in study.researcher.pages.get("/projects/study/results/").text
    assert (offered(study.cy), offered(study.dee)) == (403, "one")

    leave_out(study, study.cy, False)
    after = study.researcher.gold(), study.researcher.call("GET", "agreement/").json()["alpha"]
    assert after == before


def test_the_page_steers_the_ticked_logs_or_all_that_match(study):
    study.add_logs("ferry1", "ferry2", "other")
    pages = study.admin.pages
    pages.post(PAGE, {"action": "high", "log": [study.log("other").pk]})
    pages.post(f"{PAGE}?q=ferry", {"action": "retire", "everything": "on"})
    logs = study.project.logs.order_by("pk").values_list("priority", "retired")
    assert list(logs) == [(0, True), (0, True), (1, False)]

    action = {"action": f"assign-{study.ann.member.pk}", "everything": "on"}
    page = pages.post(PAGE, action, follow=True).text
    assert "Assigned to ann: 1 of 3" in page
    assert "Not assigned: 2 of 3. ferry1 is retired" in page
    assert "ann: assigned" in page


def test_assigning_while_others_claim_fills_only_the_open_slots(shared_study):
    study = shared_study
    study.add_logs("one")
    people = [study.join(f"p{n}") for n in range(8)]
    claims = [partial(offered, person) for person in people]
    at_once(*claims, *(partial(assign, study, person, "one") for person in people[:4]))
    assert (taken(study, "one"), Annotation.objects.count()) == (3, 3)


def test_suspending_while_people_submit_and_claim_never_passes_the_target(shared_study):
    study = shared_study
    study.add_logs("one")
    holders = [study.ann, study.bob, study.cy]
    submits = [partial(person.call, "POST", f"{person.claim()}submit/") for person in holders]
    suspensions = [partial(change, study, person, suspended=True) for person in holders]
    claims = [partial(offered, study.join(f"p{n}")) for n in range(5)]
    at_once(*submits, *suspensions, *claims)
    for person in holders:
        change(study, person, suspended=False)
    assert taken(study, "one") <= 3
    assert study.log("one").submitted == Annotation.objects.filter(state="submitted").count()


def test_logs_can_be_found_by_who_has_or_had_them(study):
    study.set(annotators_per_log=1)
    study.add_logs("one", "two", "three")
    study.ann.label()
    study.bob.claim()
    for who, expected in [("held", ["two"]), (study.ann.member.pk, ["one"])]:
        found = study.admin.call("GET", f"assignment/?who={who}").json()["results"]
        assert [log["id"] for log in found] == expected
    study.admin.pages.post(f"{PAGE}?who=held", {"action": "low", "everything": "on"})
    assert list(study.project.logs.filter(priority=-1)) == [study.log("two")]
    assert study.admin.call("GET", "assignment/?who=bob").status_code == 400


def test_a_retired_log_no_longer_counts_towards_its_holders_cap(study):
    study.add_logs("one", "two")
    change(study, study.ann, cap=1)
    assign(study, study.ann, "one")
    steer(study, "one", retired=True)
    assert "Start labelling" in study.ann.pages.get("/projects/study/").text
    assert assign(study, study.ann, "two").status_code == 204
