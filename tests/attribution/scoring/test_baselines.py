from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attribution.scoring import score
from tests.attribution.scoring.cases import log, said, values, voted

COMMONEST = "commonest position and agent"


def baseline(name, gold, **options):
    return next(row for row in score(gold, {}, **options).baselines if row.name == name)


@pytest.mark.parametrize("gain", ["exponential", "linear"])
@pytest.mark.parametrize("speakers", ["ABA", "ABACBB"])
def test_random_is_the_mean_over_every_shuffle(speakers, gain):
    gold = voted("a", speakers, marks=[[0, 2], [0, 1]])
    orders = list(permutations(range(len(speakers))))
    copies = [gold.model_copy(update={"id": str(number)}) for number in range(len(orders))]
    run = [said(str(number), *order[:5]) for number, order in enumerate(orders)]
    every_shuffle = score(copies, {"run": run}, gain=gain).runs[0]
    assert values(baseline("random", [gold], gain=gain)) == pytest.approx(values(every_shuffle))


def test_first_and_last_steps_count_from_each_end():
    gold = [log("long", 9, references=[1]), log("short", 2, references=[1])]
    runs = {
        "first steps": [said("long", 0, 1, 2, 3, 4), said("short", 0, 1)],
        "last steps": [said("long", 8, 7, 6, 5, 4), said("short", 1, 0)],
    }
    for run in score(gold, runs).runs:
        assert baseline(run.name, gold).metrics == run.metrics


def test_the_commonest_position_never_sees_the_log_that_it_is_scored_on():
    gold = [log(str(step), references=[step]) for step in (2, 4, 6)]
    found = values(baseline(COMMONEST, gold))
    assert found["step_accuracy"] == found["agent_accuracy"] == 0


def test_the_commonest_position_is_undefined_without_another_log():
    found = baseline(COMMONEST, [log("a", references=[0])])
    assert (found.logs, found.predicted) == (1, 0)
    assert {each.reason for each in found.metrics.values()} == {
        "there is no other log to fit it on"
    }


@st.composite
def labelled(draw):
    speakers = draw(st.text("abcd", min_size=1, max_size=8))
    return speakers, draw(st.sets(st.integers(0, len(speakers) - 1), min_size=1, max_size=3))


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(labelled(), min_size=2, max_size=6))
def test_the_commonest_baseline_equals_refitting_without_each_log(cases):
    gold = [log(str(number), *case) for number, case in enumerate(cases)]
    run = []
    for number, (speakers, _) in enumerate(cases):
        others = cases[:number] + cases[number + 1 :]
        positions = Counter(step for _, targets in others for step in targets)
        agents = Counter(name for names, targets in others for name in {names[t] for t in targets})
        top, *rest = sorted(range(len(speakers)), key=positions.__getitem__, reverse=True)
        run.append(said(str(number), (top, max(sorted(agents), key=agents.get)), *rest[:4]))
    assert baseline(COMMONEST, gold).metrics == score(gold, {"run": run}).runs[0].metrics
