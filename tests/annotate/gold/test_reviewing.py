import pytest

from annotate.gold.assembly import gold_of
from annotate.gold.models import Comment, Decision
from annotate.labeling import steering
from annotate.projects import services
from tests.annotate.gold.deeds import approve_all, do, points, revise, step_of
from tests.annotate.oversight.test_erasing import rows
from tests.study import at_once, run_jobs

VERBATIM = "ann doubts 5\n\nbob doubts 5\n\ncy doubts 5"


def gold(study, step=5):
    [log] = gold_of([study.log("one")])
    return next(each for each in log.gold if each.step == step)


def test_an_approval_changes_nothing_but_the_review_and_can_be_undone(example):
    before = gold(example)
    for _ in range(2):
        reply = do(example.reviewer, "approve").json()
    assert gold(example) == before.model_copy(update={"review": "approved"})
    assert [(deed["action"], deed["by"]) for deed in reply["history"]] == [
        ("approved", "reviewer (A02)")
    ]
    assert step_of(example.researcher)["history"][0]["by"] == "A02"
    for _ in range(2):
        do(example.reviewer, "unapprove")
    assert (gold(example), Decision.objects.count()) == (before, 2)


def test_an_edit_is_kept_as_typed_under_its_editors_pseudonym(example):
    before, text = gold(example), " <b>错误</b>\n=1+1 "
    seen = step_of(example.reviewer)["seen"]
    for _ in range(2):
        assert do(example.reviewer, "edit", seen=seen, **points(text)).status_code == 200
    after = gold(example)
    assert (after.reason, after.ideal_action, after.review) == (text, "Redo it", "approved")
    assert (after.merge.method, after.merge.editor) == ("edited", "A02")
    assert (after.perspectives, after.votes, Decision.objects.count()) == (
        before.perspectives,
        3,
        1,
    )
    results = example.researcher.pages.get(f"/projects/study/logs/{example.log('one').pk}/results/")
    assert "Edited by A02" in results.text
    do(example.reviewer, "unapprove")
    assert (gold(example).reason, gold(example).review) == (text, "unreviewed")


@pytest.mark.parametrize(
    ("reason", "message"),
    [
        ([("Most", "A04", "A05")], "No point cites the reason of A06."),
        ([("Most", "A04", "A05"), (" ", "A06")], "No point cites the reason of A06."),
        ([("All", "A04", "A05", "A06"), ("Mine",)], "A point of the reason cites nobody."),
        ([("All", "A04", "A05", "A06", "A07")], "The reason cites A07, with no mark on this step."),
    ],
)
def test_an_edit_must_account_for_every_view(example, reason, message):
    edit = points("") | {"reason": [{"text": text, "sources": names} for text, *names in reason]}
    reply = do(example.reviewer, "edit", **edit)
    assert (reply.status_code, reply.json()["detail"]) == (400, message)
    assert (gold(example).reason, Decision.objects.count()) == (VERBATIM, 0)


@pytest.mark.parametrize("change", ["source", "text"])
def test_nothing_is_decided_on_what_has_changed_since_it_was_read(example, change):
    seen = step_of(example.reviewer)["seen"]
    if change == "source":
        revise(example, example.ann, reason="Second thoughts")
    else:
        do(example.admin, "edit", **points("The admin's"))
    before = gold(example)
    for deed, fields in [("approve", {}), ("edit", points("Late")), ("choose", {"key": "any"})]:
        reply = do(example.reviewer, deed, seen=seen, **fields)
        assert (reply.status_code, reply.json()["code"]) == (409, "changed")
    assert gold(example) == before


def test_of_two_edits_at_once_one_is_refused(shared_study):
    study = shared_study
    study.add_logs("one")
    study.ann.label(5)
    seen = step_of(study.reviewer)["seen"]
    replies = at_once(
        lambda: do(study.reviewer, "edit", seen=seen, **points("One", "A04")),
        lambda: do(study.admin, "edit", seen=seen, **points("Other", "A04")),
    )
    assert sorted(reply.status_code for reply in replies) == [200, 409]
    assert Decision.objects.count() == 1


def test_earlier_versions_and_the_verbatim_text_can_be_chosen_again(example):
    for text in ("First", "Second", "Third"):
        versions = do(example.reviewer, "edit", **points(text)).json()["versions"]
    texts = [version["merge"]["reason"][0]["text"] for version in versions]
    assert texts == ["ann doubts 5", "Second", "First"]
    do(example.admin, "choose", key=versions[2]["key"])
    assert (gold(example).reason, gold(example).merge.editor) == ("First", "A02")
    do(example.admin, "choose", key=versions[0]["key"])
    assert (gold(example).reason, gold(example).review) == (VERBATIM, "approved")
    assert do(example.admin, "choose", key="made up").status_code == 400


def test_a_revision_makes_a_text_stale_until_it_is_taken_back(example, scripted):
    do(example.reviewer, "edit", **points("Ours"))
    revise(example, example.ann, reason="Second thoughts")
    assert (gold(example).reason, gold(example).review) == ("Ours", "stale")
    assert not any("Second thoughts" in request.prompt for request in scripted.requests)
    [change] = step_of(example.reviewer)["changes"]
    assert (change["annotator"], change["before"]["reason"]) == ("A04", "ann doubts 5")
    page = example.researcher.pages.get(f"/projects/study/review/{example.log('one').pk}/").text
    assert "revised their text" in page
    revise(example, example.ann)
    assert (gold(example).reason, gold(example).review) == ("Ours", "approved")


def test_a_stale_edit_can_be_approved_again_but_stale_verbatim_words_cannot(example):
    do(example.reviewer, "edit", **points("Ours"))
    do(example.reviewer, "approve", 7)
    for step in (5, 7):
        revise(example, example.ann, step, reason="Second thoughts")
    assert do(example.reviewer, "approve").json()["gold"]["review"] == "approved"
    assert do(example.reviewer, "approve", 7).json()["code"] == "outdated"
    assert gold(example, 7).review == "stale"


def test_a_text_that_lacks_a_new_view_cannot_be_approved(example):
    do(example.reviewer, "edit", **points("Ours"))
    example.add_labels("one,late,5,,A fourth view\n")
    reply = do(example.reviewer, "approve")
    assert (reply.status_code, gold(example).review) == (409, "stale")
    assert "No point cites the reason of A09." in reply.json()["detail"]


def test_a_log_is_approved_while_it_is_complete_and_all_its_steps_are(example):
    def approved():
        run_jobs()
        return example.log("one").approved

    do(example.reviewer, "approve")
    assert not approved()
    approve_all(example.reviewer)
    assert example.log("one").approved
    do(example.reviewer, "unapprove")
    assert not example.log("one").approved
    do(example.reviewer, "approve")
    steering.leave_out(example.admin.member, example.bob.member, True)
    assert (approved(), gold(example).review, gold(example).reason) == (False, "stale", VERBATIM)
    steering.leave_out(example.admin.member, example.bob.member, False)
    assert (approved(), gold(example).review) == (True, "approved")
    example.set(annotators_per_log=4)
    example.reviewer.call("GET", "review/")
    assert not approved()


def test_a_comment_is_added_once_and_reaches_no_gold(example):
    for text in ("Is it the date?", "Is it the date?", " "):
        reply = do(example.reviewer, "comment", text=text)
    assert reply.status_code == 400
    do(example.admin, "comment", text="Yes")
    comments = step_of(example.reviewer)["comments"]
    assert [(each["by"], each["text"]) for each in comments] == [
        ("reviewer (A02)", "Is it the date?"),
        ("admin (A01)", "Yes"),
    ]
    assert "the date" not in gold_of([example.log("one")])[0].model_dump_json()


def test_only_gold_steps_of_logs_in_use_are_reviewed(example):
    assert do(example.reviewer, "comment", 0, text="Unmarked").status_code == 404
    example.project.logs.update(retired=True)
    assert do(example.reviewer, "approve").json()["code"] == "retired"
    example.set(state="archived")
    assert do(example.reviewer, "comment", text="Late").json()["code"] == "archived"
    assert (Decision.objects.count(), Comment.objects.count()) == (0, 0)


def test_the_review_goes_with_its_project(example, scripted):
    do(example.reviewer, "edit", **points("Ours"))
    do(example.reviewer, "comment", text="Done")
    do(example.reviewer, "merge-again")
    example.reviewer.call("POST", "review/merge/")
    run_jobs()
    assert {"Decision", "Comment", "Remerge", "MergeRun", "MergedText"} <= set(rows())
    do(example.reviewer, "merge-again")
    example.reviewer.call("POST", "review/merge/")
    services.delete_project(example.project, "Study", by=None)
    run_jobs()
    assert rows() == {}


def test_approved_gold_is_revised_only_while_a_raised_target_reopens_its_log(example):
    approve_all(example.reviewer)
    address = f"/annotations/{example.ann.member.annotations.get().pk}/revise/"
    assert example.ann.call("POST", address).json()["code"] == "settled"
    example.set(annotators_per_log=4)
    run_jobs()
    assert example.ann.call("POST", address).status_code == 200
