import pytest

from annotate.gold.assembly import gold_of
from annotate.gold.models import Decision, MergedText
from annotate.gold.progress import review_progress
from annotate.gold.restoring import restore_texts
from annotate.labeling.services import votes_changed
from attribution.labels import Merge, Point
from attribution.merging.verbatim import with_merge
from tests.annotate.gold.deeds import do, points, step_of
from tests.study import run_jobs

POINTS = (Point(text="From the file", sources=("A04", "A05", "A06")),)
MERGES = [
    Merge(method="model", model="a:b", prompt_version="0", reason=POINTS, ideal_action=POINTS),
    Merge(method="edited", editor="A77", reason=POINTS, ideal_action=POINTS),
    Merge(note="Kept verbatim: the reply was empty.", reason=POINTS),
]


def file_with(study, merge, review, **changes):
    """The example's gold, with other texts for its first step."""
    [log] = gold_of([study.log("one")])
    top = with_merge(log.gold[0], merge).model_copy(update={"review": review, **changes})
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
    assert "From the file" in example.reviewer.pages.get(f"/projects/study/review/{row.pk}/").text


@pytest.mark.parametrize("merge", MERGES, ids=lambda merge: merge.method)
def test_the_merge_that_follows_an_import_leaves_its_texts(example, scripted, merge):
    row, theirs = example.log("one"), file_with(example, merge, "unreviewed")
    restore_texts([(row, theirs)])
    votes_changed([row.pk])
    run_jobs()
    assert gold_of([row])[0].gold[0] == theirs.gold[0]


def test_a_later_file_replaces_an_earlier_one_but_not_a_review_made_here(example):
    row = example.log("one")
    for merge, review in [(MERGES[1], "approved"), (MERGES[0], "unreviewed"), (MERGES[2], "stale")]:
        theirs = file_with(example, merge, review)
        restore_texts([(row, theirs)])
        assert gold_of([row]) == [theirs]
    do(example.reviewer, "edit", **points("Ours"))
    restore_texts([(row, theirs)])
    assert gold_of([row])[0].gold[0].reason == "Ours"


def test_a_step_with_other_perspectives_is_skipped(example):
    row = example.log("one")
    [before] = gold_of([row])
    fewer = before.gold[0].perspectives[:2]
    restore_texts([(row, file_with(example, MERGES[1], "approved", perspectives=fewer))])
    assert gold_of([row]) == [before]
