import random

from attribution import measure_agreement
from attribution.consensus import rank_steps
from attribution.labels import Annotation, GoldLog, Mark


def test_when_every_log_has_three_annotations_both_pictures_of_votes_have_one_interval():
    draw, steps = random.Random(0), [{"agent": "A", "content": ""}] * 6

    def a_log(number):
        marks = {who: draw.sample(range(6), draw.randrange(4)) for who in "xyz"}
        votes = [Annotation(annotator=w, marks=[Mark(step=s) for s in marks[w]]) for w in marks]
        gold = rank_steps("A" * 6, votes)
        return GoldLog(id=str(number), task="", steps=steps, annotators=tuple(marks), gold=gold)

    report = measure_agreement(map(a_log, range(30)))
    [panel] = report.panels
    assert panel.vote_shares == report.vote_shares
