import pytest

from annotate.projects.models import Role
from annotate.screening.models import Key
from tests.annotate.screening.cast import (
    add_screening_logs,
    clear_round_one,
    finish_trial,
    ok,
    refusal,
    trail,
    write_key,
)
from tests.study import a_log

KEY = "screening/keys/one/"


def steps(key):
    return [(each["step"], each["reason"]) for each in key["steps"]]


def test_a_key_starts_from_the_references_that_name_a_step(study):
    references = [{"step": 4, "reason": "A"}, {"agent": "Agent0"}, {"step": 4, "reason": "B"}]
    study.add_logs(a_log("one", references=[*references, {"step": 2}]), "two")
    key = ok(study.reviewer.call("PUT", KEY, copy="reference"))
    assert (steps(key), key["origin"]) == ([(2, ""), (4, "A\n\nB")], "From the reference")
    more = [*key["steps"], {"step": 0, "reason": "Mine"}]
    edited = ok(study.reviewer.call("PUT", KEY, steps=more))
    assert edited["origin"] == "From the reference, then edited"
    for path in (KEY, "screening/keys/two/"):
        assert refusal(study.reviewer.call("PUT", path, copy="reference")) == (409, "conflict")
    assert Key.objects.get().steps == edited["steps"]


def test_a_key_starts_from_the_gold_steps_with_enough_votes(study):
    study.add_logs("one")
    study.ann.label(1, 4)
    study.bob.label(4)
    assert study.reviewer.call("PUT", KEY, copy="gold", min_votes=3).status_code == 409
    key = ok(study.reviewer.call("PUT", KEY, copy="gold", min_votes=2))
    assert steps(key) == [(4, "ann doubts 4\n\nbob doubts 4")]
    assert key["origin"] == "From the gold (steps with 2 or more votes)"


@pytest.mark.parametrize(
    "given",
    [
        [],
        [{"step": 9, "reason": "Past the end"}],
        [{"step": 1, "reason": " "}],
        [{"step": 1, "reason": "A"}, {"step": 1, "reason": "B"}],
        [{"step": 1, "reason": "A", "ideal": "Misspelt"}],
    ],
)
def test_an_unsound_key_is_refused(study, given):
    study.add_logs("one")
    assert refusal(study.reviewer.call("PUT", KEY, steps=given)) == (400, "invalid")
    assert not Key.objects.exists()


def test_a_stale_edit_on_the_page_keeps_both_texts_in_view(study):
    add_screening_logs(study, "one")
    ok(write_key(study.admin, "one", 1, 2))
    url = f"/projects/study/screening/logs/{study.log('one').pk}/"
    form = {"editing": 5, "step": 5, "reason": "MINE", "revision": 1}
    page = study.reviewer.pages.post(url, form).text
    assert all(text in page for text in ("has changed since", "MINE</textarea>", "KEY-REASON 2"))
    assert study.reviewer.pages.post(url, form | {"revision": 2}).status_code == 302
    study.reviewer.pages.post(url, {"editing": 1, "step": 1, "revision": 3, "remove": ""})
    assert steps(ok(study.admin.call("GET", KEY))) == [(2, "KEY-REASON 2"), (5, "MINE")]


def test_writing_a_key_ends_blindness_only_with_confirmation(study):
    study.add_logs("one")
    labeller = study.join("labeller", Role.REVIEWER)
    assert refusal(write_key(labeller, "one", 1)) == (409, "confirmation_needed")
    assert not Key.objects.exists()
    ok(write_key(labeller, "one", 1, confirmed=True))
    assert labeller.call("POST", "next/").status_code == 204


def test_only_an_admin_keeps_a_log_out_and_it_is_ticked_while_it_has_no_votes(study):
    study.add_logs("voted", "one")
    study.add_labels("voted,x,1,,\n")
    pages = (f"/projects/study/screening/logs/{study.log(name).pk}/" for name in ("voted", "one"))
    assert ['"retiring" checked' in study.admin.pages.get(url).text for url in pages] == [
        False,
        True,
    ]
    assert refusal(write_key(study.reviewer, "one", 1, retire=True)) == (403, "forbidden")
    assert (Key.objects.count(), study.log("one").retired) == (0, False)
    ok(write_key(study.admin, "one", 1, retire=True))
    assert study.log("one").retired


def test_the_list_says_what_a_log_has_and_exposes_nobody(study):
    study.add_logs(a_log("one", references=[{"step": 1}]), a_log("odd", metadata={"references": 1}))
    add_screening_logs(study, "keyed")
    found = ok(study.admin.call("GET", "screening/logs/"))["results"]
    assert [(each["id"], each["has_reference"], each["key_origin"]) for each in found] == [
        ("keyed", False, "Written by a reviewer"),
        ("one", True, None),
        ("odd", False, None),
    ]
    assert ok(study.admin.call("GET", "screening/logs/?q=of+odd"))["count"] == 1
    assert not study.admin.member.exposures.exists()


def test_a_key_protects_its_log_until_it_is_deleted(study):
    add_screening_logs(study, "one")
    undo = f"/projects/study/imports/{study.log('one').source_id}/undo/"
    assert study.admin.pages.post(undo).status_code == 409
    for _ in range(2):
        assert study.reviewer.call("DELETE", KEY).status_code == 204
    assert trail(study, "deletions") == [("reviewer", "Deleted the key of one.", "")]
    assert study.admin.pages.post(undo).status_code == 302


def test_a_reviewer_on_trial_reaches_its_keys_by_no_route(study):
    add_screening_logs(study, "one", "two")
    both = study.join("both", Role.REVIEWER, screened=False)
    for person in (both, study.newcomer):
        clear_round_one(study, person)
        peers = finish_trial(person)
    replies = [both.call(method, KEY) for method in ("GET", "POST", "DELETE")]
    replies += [write_key(both, "one", 3, confirmed=True), both.call("POST", peers)]
    assert {refusal(reply) for reply in replies} == {(403, "own_screening")}
    for path in (peers, f"screening/logs/{study.log('one').pk}/"):
        assert both.pages.post(f"/projects/study/{path}", {"reveal": ""}).status_code == 403
    assert [key.revision for key in Key.objects.all()] == [1, 1]
