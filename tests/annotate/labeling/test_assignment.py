from functools import partial

from annotate.labeling.models import Annotation
from annotate.projects import members
from tests.slots import go_idle, offered, taken
from tests.study import at_once


def test_only_screened_members_are_given_a_log(study):
    study.add_logs("one")
    assert offered(study.newcomer) == offered(study.admin) == 403
    assert not Annotation.objects.exists()

    study.admin.call("PATCH", f"members/{study.newcomer.member.pk}/", screened=True)
    assert offered(study.newcomer) == "one"


def test_asking_again_gives_the_same_open_annotation(study):
    study.add_logs("one", "two")
    assert study.ann.claim() == study.ann.claim()


def test_a_log_is_never_offered_twice_to_one_person(study):
    study.add_logs("one", "two")
    study.ann.label(1)
    assert offered(study.ann) == "two"
    study.ann.label()
    assert offered(study.ann) == 204


def test_started_logs_are_finished_first(study):
    study.add_logs("one", "two", "three")
    study.add_labels("two,x,1,,r\nthree,x,1,,r\nthree,y,1,,r\n")
    assert [offered(each) for each in (study.ann, study.bob, study.cy, study.dee)] == [
        "three",
        "two",
        "two",
        "one",
    ]


def test_exactly_three_of_ten_get_the_one_open_log(shared_study):
    shared_study.add_logs("one")
    people = [shared_study.join(f"p{n}") for n in range(10)]
    given = at_once(*(partial(offered, person) for person in people))
    assert (given.count("one"), given.count(204)) == (3, 7)


def test_a_double_click_claims_one_log(shared_study):
    shared_study.add_logs("one", "two", "three")
    assert len(set(at_once(*[shared_study.ann.claim] * 6))) == 1
    assert Annotation.objects.count() == 1


def test_a_skip_returns_the_slot_and_is_no_vote(study):
    study.set(annotators_per_log=1)
    study.add_logs("one")
    draft = study.ann.claim()
    study.ann.mark(draft, 2)
    assert offered(study.bob) == 204

    assert study.ann.call("POST", f"{draft}skip/", reason=" ").status_code == 400
    assert study.ann.call("POST", f"{draft}skip/", reason="Not my field").status_code == 200
    assert (offered(study.ann), offered(study.bob)) == (204, "one")
    assert study.ann.call("POST", f"{draft}submit/").status_code == 409
    assert study.log("one").submitted == 0


def test_work_that_arrives_after_its_slot_has_gone_is_kept_as_a_draft(study):
    study.add_logs("one")
    late = study.ann.claim()
    go_idle(study.ann)
    for person in (study.bob, study.cy, study.dee):
        person.label(1)

    assert study.ann.mark(late, 4, reason="Still thinking").status_code == 200
    assert study.ann.call("POST", f"{late}submit/").json()["code"] == "no_slot"
    kept = study.ann.call("GET", late).json()
    assert (kept["state"], "last slot" in kept["hindrance"]) == ("draft", True)
    assert kept["marks"][0]["reason"] == "Still thinking"
    assert study.log("one").submitted == 3


def test_a_lapsed_claim_does_not_push_out_whoever_took_its_slot(study):
    study.set(annotators_per_log=1)
    study.add_logs("one")
    late = study.ann.claim()
    go_idle(study.ann)
    replacement = study.bob.claim()
    assert study.ann.call("POST", f"{late}submit/").status_code == 409
    assert study.bob.call("POST", f"{replacement}submit/").status_code == 200


def test_a_lapsed_claim_resumes_while_the_slot_is_free(study):
    study.set(annotators_per_log=1)
    study.add_logs("one")
    draft = study.ann.claim()
    go_idle(study.ann)
    study.ann.mark(draft, 1)
    assert offered(study.bob) == 204
    assert study.ann.claim() == draft


def test_late_submits_at_once_fill_only_the_open_slots(shared_study):
    shared_study.add_logs("one")
    submits = []
    for number in range(8):
        person = shared_study.join(f"p{number}")
        submits.append(partial(person.call, "POST", f"{person.claim()}submit/"))
        go_idle(person)
    assert sorted(reply.status_code for reply in at_once(*submits)) == [200] * 3 + [409] * 5
    assert shared_study.log("one").submitted == 3


def test_a_lowered_target_keeps_the_earliest_claims(study):
    study.add_logs("one")
    first, second = study.ann.claim(), study.bob.claim()
    study.set(annotators_per_log=1)
    assert study.bob.call("POST", f"{second}submit/").status_code == 409
    assert study.ann.call("POST", f"{first}submit/").status_code == 200


def test_a_raised_target_reopens_complete_logs(study):
    study.set(annotators_per_log=1)
    study.add_logs("one")
    study.ann.label(1)
    study.set(annotators_per_log=2)
    assert offered(study.bob) == "one"


def test_removing_someone_frees_their_claim(study):
    study.set(annotators_per_log=1)
    study.add_logs("one")
    draft = study.ann.claim()
    members.change_member(study.ann.member, by=None, removed=True)
    assert offered(study.bob) == "one"
    assert study.ann.call("GET", draft).status_code == 404


def test_someone_whose_waiver_is_withdrawn_keeps_their_text_but_cannot_vote(study):
    study.add_logs("one")
    draft = study.ann.claim()
    members.change_member(study.ann.member, by=None, screened=False)
    assert study.ann.mark(draft, 1).status_code == 200
    assert study.ann.call("POST", f"{draft}submit/").status_code == 403


def test_someone_who_is_reinstated_does_not_push_out_whoever_took_their_place(study):
    study.set(annotators_per_log=1)
    study.add_logs("one")
    study.ann.claim()
    members.change_member(study.ann.member, by=None, screened=False)
    replacement = study.bob.claim()
    members.change_member(study.ann.member, by=None, screened=True)
    assert study.bob.call("POST", f"{replacement}submit/").status_code == 200


def test_a_draft_whose_slot_was_filled_is_no_longer_put_forward(study):
    study.set(annotators_per_log=1)
    study.add_logs("one", "two")
    study.ann.claim()
    study.add_labels("one,x,1,,r\n")
    assert "Start labelling" in study.ann.pages.get("/projects/study/").text
    assert offered(study.ann) == "two"


def test_a_slot_returned_by_a_skip_or_by_idling_goes_to_one_of_many_who_ask_at_once(shared_study):
    study = shared_study
    study.add_logs("one")
    skipped, late = study.ann.claim(), study.bob.claim()
    study.cy.label(1)
    study.ann.call("POST", f"{skipped}skip/", reason="Not my field")
    go_idle(study.bob)
    people = [study.join(f"p{n}") for n in range(8)]

    def label(person):
        reply = person.call("POST", "next/")
        if reply.status_code == 200:
            person.call("POST", f"/annotations/{reply.json()['id']}/submit/")

    late_submit = partial(study.bob.call, "POST", f"{late}submit/")
    at_once(late_submit, *(partial(label, person) for person in people))
    assert (study.log("one").submitted, taken(study, "one")) == (3, 3)


def test_people_who_work_at_once_finish_every_log_with_exactly_three(shared_study):
    shared_study.add_logs(*(f"log{n}" for n in range(8)))

    def work(person):
        while (reply := person.call("POST", "next/")).status_code == 200:
            assert (
                person.call("POST", f"/annotations/{reply.json()['id']}/submit/").status_code == 200
            )

    at_once(*(partial(work, shared_study.join(f"p{n}")) for n in range(6)))
    assert list(shared_study.project.logs.values_list("submitted", flat=True)) == [3] * 8
    assert Annotation.objects.count() == 24
