import pytest

from attribution.labels import Merge, Point
from attribution.merging import NO_MODEL, fingerprint, keep_verbatim, needs_model


def test_one_text_stays_exactly_as_typed_and_needs_no_note(marked):
    typed = "  =错了\u00a0😀\u2028\n\n"
    step = keep_verbatim(marked(ada=typed), NO_MODEL)
    assert (step.reason, step.ideal_action) == (typed, "")
    assert step.merge == Merge(reason=(Point(text=typed, sources=("ada",)),))


def test_every_different_text_is_kept_with_its_writers(marked):
    before = marked(ada=("Wrong month.", "Open June."), bo="No source.", cy=" wrong  month")
    step = keep_verbatim(before, NO_MODEL)
    assert (step.reason, step.ideal_action) == ("Wrong month.\n\nNo source.", "Open June.")
    assert [point.sources for point in step.merge.reason] == [("ada", "cy"), ("bo",)]
    assert (step.merge.method, step.merge.note) == ("verbatim", NO_MODEL)
    assert step.perspectives == before.perspectives


@pytest.mark.parametrize(
    ("ada", "bo", "needed"),
    [
        ("", " \n", False),
        ("Wrong month.", "", False),
        ("Wrong month.", "wrong month", False),
        ("Café", "Cafe\u0301", False),
        (("Wrong month.", ""), ("", "Open June."), False),
        ("Wrong month.", "Wrong day.", True),
        ("Pass userId.", "Pass userid.", True),
        (("Wrong month.", "Open June."), ("Wrong month.", "Ask the user."), True),
    ],
)
def test_only_different_texts_need_a_model(marked, ada, bo, needed):
    assert needs_model(marked(ada=ada, bo=bo)) == needed


def test_a_fingerprint_ignores_votes_categories_and_order(marked):
    step = marked(ada="Wrong month.", bo="No source.")
    views = [view.model_copy(update={"category": "Other"}) for view in step.perspectives[::-1]]
    other = step.model_copy(update={"votes": 5, "rank": 3, "perspectives": tuple(views)})
    assert fingerprint(step, "openai:x") == fingerprint(keep_verbatim(other), "openai:x")


def test_a_fingerprint_follows_all_that_decides_a_merge(marked, monkeypatch):
    step = marked(ada=("ab", "c"))
    others = [
        marked(bo=("ab", "c")),
        marked(ada=("a", "bc")),
        marked(ada=("ab", "d")),
        marked(ada=("ab", "c"), bo=""),
        step.model_copy(update={"step": 8}),
    ]
    prints = [fingerprint(one, "openai:x") for one in [step, *others]]
    prints.append(fingerprint(step, "openai:y"))
    monkeypatch.setattr("attribution.merging.assisted.PROMPT_VERSION", "another")
    prints.append(fingerprint(step, "openai:x"))
    assert len(set(prints)) == len(prints)
