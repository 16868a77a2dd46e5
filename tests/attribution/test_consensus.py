import pytest

from attribution.consensus import rank_steps
from attribution.labels import Annotation, Mark, Merge, Perspective

AGENTS = [f"agent {step}" for step in range(9)]


def reading(name, *steps):
    return Annotation(annotator=name, marks=[Mark(step=step) for step in steps])


def test_steps_rank_by_votes_then_by_earlier_step():
    annotations = [reading("A", 8, 7, 5), reading("B", 5, 6, 7, 8), reading("C", 3, 5, 7, 8)]
    gold = rank_steps(AGENTS, annotations)
    assert [(entry.step, entry.votes, entry.rank) for entry in gold] == [
        (5, 3, 1),
        (7, 3, 1),
        (8, 3, 1),
        (3, 1, 4),
        (6, 1, 4),
    ]
    assert [entry.agent for entry in gold] == [AGENTS[entry.step] for entry in gold]


def test_someone_who_marked_nothing_lowers_the_consensus():
    [entry] = rank_steps(AGENTS, [reading("A", 2), reading("B", 2), reading("C")])
    assert entry.consensus == 2 / 3


def test_no_marks_give_no_gold():
    assert rank_steps(AGENTS, [reading("A")]) == rank_steps(AGENTS, []) == ()


def test_perspectives_keep_every_field_and_the_order_of_the_annotations():
    said = {"reason": "r", "ideal_action": "i", "category": "c", "quote": "q", "decisive": True}
    annotations = [Annotation(annotator="Zoe", marks=[Mark(step=1, **said)]), reading("Al", 1)]
    [entry] = rank_steps(AGENTS, annotations)
    assert entry.perspectives == (Perspective(annotator="Zoe", **said), Perspective(annotator="Al"))
    assert (entry.reason, entry.ideal_action, entry.merge) == ("", "", Merge())


@pytest.mark.parametrize(
    ("annotations", "message"),
    [
        ([reading("A", 1), reading("A", 2)], "two annotations"),
        ([reading("A", 1, 1)], "twice"),
        ([reading("A", 9)], "the last step is 8"),
    ],
)
def test_what_would_miscount_the_votes_is_refused(annotations, message):
    with pytest.raises(ValueError, match=message):
        rank_steps(AGENTS, annotations)
