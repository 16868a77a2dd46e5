import pytest

from annotate.gold.assembly import gold_of
from annotate.gold.models import Decision, MergedText
from annotate.gold.progress import review_progress
from annotate.gold.restoring import Kept, restore_texts
from annotate.labeling.services import votes_changed
from attribution.labels import Merge, Point
from attribution.merging.verbatim import keep_verbatim, with_merge
from tests.annotate.gold.deeds import do, points, step_of
from tests.study import a_file, run_jobs

POINTS = (Point(text="From the file", sources=("A04", "A05", "A06")),)
MERGES = [
    Merge(method="model", model="a:b", prompt_version="0", reason=POINTS, ideal_action=POINTS),
    Merge(method="edited", editor="A77", reason=POINTS, ideal_action=POINTS),
    Merge(note="Kept verbatim: the reply was empty."),
]


def file_with(study, merge, review, **changes):
    """The example's gold, with other texts for its first step."""
    [log] = gold_of([study.log("one")])
    verbatim = merge.method == "verbatim" and not merge.reason
    top = keep_verbatim(log.gold[0], merge.note) if verbatim else with_merge(log.gold[0], merge)
    top = top.model_copy(update={"review": review, **changes})
    return log.model_copy(update={"gold": (top, *log.gold[1:])})


@pytest.mark.parametrize("review", ["unreviewed", "approved", "stale"])
@pytest.mark.parametrize("merge", MERGES, ids=lambda merge: merge.method)
def test_a_files_texts_come_back_as_they_were(example, merge, review):
    row, theirs = example.log("one"), file_with(example, merge, review)
    restore_texts([(row, theirs)])
    stored = Decision.objects.count(), MergedText.objects.count()
    restore_texts([(row, theirs)])
    assert gold_of([row]) == [theirs]
    assert (Decision.objects.count(), MergedText.objects.count()) == stored
    assert getattr(review_progress(example.project.logs.all()), review) in (1, 5)
    assert step_of(example.reviewer)["changes"] == (None if review == "stale" else [])
    assert (
        theirs.gold[0].merge.reason[0].text
        in example.reviewer.pages.get(f"/projects/study/review/{row.pk}/").text
    )


@pytest.mark.parametrize("merge", MERGES, ids=lambda merge: merge.method)
def test_the_merge_that_follows_an_import_leaves_its_texts(example, scripted, merge):
    row, theirs = example.log("one"), file_with(example, merge, "unreviewed")
    restore_texts([(row, theirs)])
    votes_changed([row.pk])
    run_jobs()
    assert gold_of([row])[0].gold[0] == theirs.gold[0]


def test_a_later_file_replaces_approved_texts_only_if_asked_and_never_a_review_made_here(example):
    row = example.log("one")
    first, later = (
        file_with(example, MERGES[n], r) for n, r in [(1, "approved"), (0, "unreviewed")]
    )
    restore_texts([(row, first)])
    assert (restore_texts([(row, later)]), gold_of([row])) == ({Kept.HELD: 1}, [first])
    assert (restore_texts([(row, later)], replace=True), gold_of([row])) == ({}, [later])
    do(example.reviewer, "edit", **points("Ours"))
    assert restore_texts([(row, first)], replace=True) == {Kept.REVIEWED: 1}
    assert gold_of([row])[0].gold[0].reason == "Ours"


def test_an_older_export_does_not_undo_merges_that_were_paid_for(example, scripted):
    row, older = example.log("one"), example.researcher.download()
    votes_changed([row.pk])
    run_jobs()
    merged = gold_of([row])
    report = example.load("logs", a_file("older.jsonl", older))
    assert (gold_of([row]), merged[0].gold[0].merge.method) == (merged, "model")
    assert f"Gold steps that keep their texts: 3 ({Kept.MERGED})." in report.notes


@pytest.mark.parametrize("method", ["verbatim", "edited"])
def test_a_file_cannot_bring_in_a_text_that_drops_a_view(example, method):
    row, one = example.log("one"), (Point(text="Only mine", sources=("A04",)),)
    before = gold_of([row])
    theirs = file_with(example, Merge(method=method, reason=one, ideal_action=one), "approved")
    assert (restore_texts([(row, theirs)]), gold_of([row])) == ({Kept.UNFAITHFUL: 1}, before)


def test_a_step_with_other_perspectives_is_skipped(example):
    row = example.log("one")
    [before] = gold_of([row])
    fewer = before.gold[0].perspectives[:2]
    restore_texts([(row, file_with(example, MERGES[1], "approved", perspectives=fewer))])
    assert gold_of([row]) == [before]
