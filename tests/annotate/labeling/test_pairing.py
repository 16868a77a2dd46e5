import random
from collections import Counter
from itertools import combinations

import pytest

from annotate.labeling import assignment, pairing, services
from tests.slots import offered


def label(member):
    if annotation := assignment.next_annotation(member):
        services.submit(annotation)
    return annotation


def team(study, size, logs):
    study.add_logs(*(f"log{number}" for number in range(logs)))
    return [study.join(f"p{number}").member for number in range(size)]


def logs_in_common(study):
    teams = (sorted(log.annotations.values_list("member")) for log in study.project.logs.all())
    return Counter(pair for people in teams for pair in combinations(people, 2))


@pytest.mark.parametrize("size", [4, 6, 7])
def test_people_who_take_turns_meet_everyone_about_as_often(study, size):
    people = team(study, size, 30)
    while sum(bool(label(member)) for member in people):
        assert study.project.logs.filter(submitted__in=[1, 2]).count() <= size
    shared = logs_in_common(study)
    assert len(shared) == size * (size - 1) // 2
    assert min(shared.values()) >= sum(shared.values()) / len(shared) / 2


def test_two_shifts_that_never_overlap_still_meet(study):
    people = team(study, 6, 24)
    for shift in [people[:3], people[3:]] * 4:
        for member in shift * 3:
            label(member)
    assert len(logs_in_common(study)) == 15


def test_gold_keeps_up_with_the_work_whoever_comes_when(study):
    people, order = team(study, 6, 40), random.Random(0)
    for _ in range(90):
        label(order.choice(people))
    assert study.project.logs.filter(submitted=3).count() >= 25  # of a possible 30


def test_a_team_of_exactly_three_finishes_each_log_before_the_next(study):
    people = team(study, 3, 4)
    given = [label(member).log.name for _ in range(4) for member in people]
    assert given == [f"log{number}" for number in range(4) for _ in people]


def test_a_log_that_someone_holds_counts_as_started(study):
    study.add_logs("one", "two")
    study.admin.call("POST", "assignment/assign/", log="two", member=study.ann.member.pk)
    assert offered(study.bob) == "two"


def test_the_logs_considered_are_the_first_of_the_whole_order(study, monkeypatch):
    monkeypatch.setattr(pairing, "_LOGS_CONSIDERED", 3)
    [member], draw = team(study, 1, 10), random.Random(0)
    for _ in range(25):
        for log in study.project.logs.all():
            study.project.logs.filter(pk=log.pk).update(
                priority=draw.choice([-1, 0, 0, 1]),
                submitted=draw.randrange(6),
                extra_opinions=draw.choice([0, 0, 2]),
            )
        logs = assignment.open_logs(member)
        first = list(logs.order_by("-priority", "-submitted", "pk")[:3])
        expected = [log.pk for log in first if log.priority == first[0].priority]
        assert [row[0] for row in pairing._foremost(logs, 3)] == expected
