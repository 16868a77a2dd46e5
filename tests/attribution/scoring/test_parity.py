"""Human parity, against scoring every order of every tie as a plain prediction."""

import random
from itertools import permutations, product
from statistics import mean

import pytest

from attribution.consensus import rank_steps
from attribution.labels import Annotation, GoldLog, Mark
from attribution.scoring import score
from attribution.scoring.keys import key_from_votes
from attribution.scoring.measures import METRICS, measure
from attribution.scoring.ranking import Ranking
from tests.attribution.scoring.cases import log, said, values, voted


def labelled(name, speakers, annotations):
    people = [annotation.annotator for annotation in annotations]
    gold = rank_steps(speakers, annotations)
    return GoldLog(**dict(log(name, speakers)), annotators=people, gold=gold)


def over_every_order(gold, tiers):
    orders = (sum(parts, ()) for parts in product(*map(permutations, tiers)))
    key = key_from_votes(gold)
    found = [measure(key, Ranking.in_order(order), "exponential") for order in orders]
    return {metric: mean(each[metric] for each in found) for metric in METRICS}


@pytest.mark.parametrize("seed", range(4))
def test_parity_equals_brute_force(seed):
    draw = random.Random(seed)
    gold, run, people, model = [], [], [], []
    for name in "abcdefgh":
        speakers = draw.choices("XYZ", k=9)
        annotations = [
            Annotation(
                annotator=str(person),
                marks=[
                    Mark(step=step, decisive=draw.random() < 0.2)
                    for step in draw.sample(range(9), draw.randint(0, 4))
                ],
            )
            for person in range(draw.randint(1, 4))
        ]
        gold.append(labelled(name, speakers, annotations))
        one, two = (set(draw.sample(range(9), 2)) for _ in range(2))
        run += [said(name, *one), said(name, *two, sample=1)]
        pairs = []
        for held in annotations:
            others = labelled(name, speakers, [each for each in annotations if each is not held])
            if others.gold:
                tiers = [[m.step for m in held.marks if m.decisive == d] for d in (True, False)]
                both = (tiers, [one & two, one ^ two])
                pairs.append([over_every_order(others, each) for each in both])
        if pairs:
            for side, means in enumerate((people, model)):
                means.append({m: mean(pair[side][m] for pair in pairs) for m in METRICS})

    report = score(gold, {"run": run})
    parity = report.runs[0].parity
    assert parity.logs == report.human.logs == len(people) > 3
    for metric, found in parity.metrics.items():
        theirs, its = (mean(each[metric] for each in side) for side in (people, model))
        assert found.people == report.human.metrics[metric]
        numbers = (found.people.value, found.run.value, found.difference.value)
        assert numbers == pytest.approx((theirs, its, its - theirs))


def test_a_tie_favours_no_step_for_a_person_or_for_a_run():
    gold = [voted("a", marks=[[2, 6], [2]])]
    report = score(gold, {"run": [said("a", 2, 6), said("a", 2, 6, sample=1)]})
    # Against {2}, the tie of 2 and 6 is right half the time. Against {2, 6}, anything is.
    found = report.runs[0].parity.metrics["step_accuracy"]
    assert (found.people.value, found.run.value) == (0.75, 0.75)
    assert values(report.runs[0])["step_accuracy"] == 1


def test_someone_who_marked_nothing_scores_zero_and_is_nobodys_gold():
    human = score([voted("a", marks=[[2], []])], {}).human
    assert (human.logs, human.annotations, values(human)["recall"]) == (1, 1, 0)


def test_parity_is_undefined_without_people_to_hold_out():
    example = voted("a", marks=[[1], [1]])
    nameless = [step.model_copy(update={"perspectives": ()}) for step in example.gold]
    for gold, why in (
        (log("a", references=[1]), "references have no annotators"),
        (voted("a", marks=[[1]]), "no log has two annotations"),
        (example.model_copy(update={"gold": nameless}), "says who marked what"),
    ):
        report = score([gold], {"run": [said("a", 1)]})
        found = report.runs[0].parity.metrics["ndcg@5"]
        assert (found.difference.value, report.human.logs) == (None, 0)
        assert why in found.difference.reason
