"""Each figure against its definition, worked out the slow way."""

import json
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations

import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats import inter_rater

from attribution.agreement import AgreementReport, measure_gold
from attribution.consensus import rank_steps
from attribution.intervals import Bootstrap, SparseBootstrap
from attribution.labels import Annotation, GoldLog, Mark

seeded = settings(derandomize=True, max_examples=25, deadline=None, database=None)
PLAIN = {"Coder": "Coder", "coder (thought)": "Coder", "Web": "Web"}


def gold(speakers, split="", **marked):
    annotations = [
        Annotation(annotator=name, marks=[Mark(step=s, category=c) for s, c in marks.items()])
        for name, marks in marked.items()
    ]
    return GoldLog(
        id="log",
        task="",
        split=split,
        steps=[{"agent": agent, "content": ""} for agent in speakers],
        annotators=tuple(marked),
        gold=rank_steps(speakers, annotations),
    )


@st.composite
def logs(draw, fewest=1, most=4):
    speakers = draw(st.lists(st.sampled_from(list(PLAIN)), min_size=2, max_size=10))
    names = draw(st.lists(st.sampled_from("ABCD"), min_size=fewest, max_size=most, unique=True))
    marks = st.dictionaries(st.integers(0, len(speakers) - 1), st.sampled_from(["x", "y", "z", ""]))
    return speakers, draw(st.sampled_from("st")), {name: draw(marks) for name in names}


def studies(**sizes):
    return st.lists(logs(**sizes), min_size=3, max_size=7)


FILTERS = st.sampled_from(
    [
        {},
        {"agent": "CODER"},
        {"category": "x"},
        {"split": "s"},
        {"min_steps": 3, "max_steps": 8},
        {"agent": "Web", "category": "y", "min_steps": 3},
    ]
)


def measured(study, **filters):
    return measure_gold((gold(who, split, **marks) for who, split, marks in study), **filters)


def kept(study, split=None, agent=None, category=None, min_steps=1, max_steps=99):
    """The speakers, units and marks of each log that counts."""
    for speakers, its_split, marks in study:
        units = [
            n for n, who in enumerate(speakers) if agent in (None, PLAIN[who], PLAIN[who].upper())
        ]
        fits = split in (None, its_split) and min_steps <= len(speakers) <= max_steps
        if fits and units and len(marks) > 1:
            yield (
                speakers,
                units,
                {
                    name: {s: c for s, c in own.items() if s in units and category in (None, c)}
                    for name, own in marks.items()
                },
            )


def share(part, whole):
    return pytest.approx(float(part / whole)) if whole else None


def test_the_worked_example_gives_the_documented_figures():
    marked = {"A": [5, 7, 8], "B": [5, 6, 7, 8], "C": [3, 5, 7, 8]}
    found = measure_gold([gold("a" * 9, **{n: dict.fromkeys(at, "") for n, at in marked.items()})])
    near, [panel] = found.nearness.distances[0], found.panels
    assert (found.nearness.differences, near.share.value) == (4, 0.5)
    assert near.by_chance.value == pytest.approx((2 * 2 / 6 + 1 / 5 + 3 / 5) / 4)
    assert [each.steps_a_log.value for each in panel.added] == pytest.approx([11 / 3, 2 / 3, 2 / 3])
    assert panel.one_more.value == pytest.approx(2 / 3)


def test_each_log_that_is_left_out_is_counted_under_one_reason():
    two = {"A": {}, "B": {}}
    study = [("aa", "s", two), ("aa", "t", {"A": {}}), ("aa", "t", two), ("a", "s", two)]
    found = measured([*study, ("bb", "s", two)], split="s", agent="a", min_steps=2)
    assert (found.logs, found.steps) == (1, 2)
    assert found.left_out == {
        "fewer than two annotations": 1,
        "in another split": 1,
        "of another length": 1,
        "the agent does not speak": 1,
    }
    assert "passes the filters" in measured(study, split="none").alpha.reason


def test_impossible_lengths_and_gold_without_its_voters_are_refused():
    with pytest.raises(ValueError, match="min_steps is above"):
        measure_gold([], min_steps=3, max_steps=2)
    log = gold("aa", A={1: ""}, B={})
    bare = log.gold[0].model_copy(update={"perspectives": ()})
    with pytest.raises(ValueError, match="does not say who marked step 1"):
        measure_gold([log.model_copy(update={"gold": (bare,)})])


@seeded
@given(studies(fewest=3, most=3), FILTERS)
def test_under_filters_the_statistics_match_the_outside_packages(study, filters):
    found, counted = measured(study, **filters), list(kept(study, **filters))
    units = [
        [step in marks[name] if name in marks else np.nan for name in "ABCD"]
        for _, steps, marks in counted
        for step in steps
    ]
    table = np.array(units, dtype=float).reshape(-1, 4).T
    assert (found.logs, found.steps) == (len(counted), len(units))
    assert found.logs + sum(found.left_out.values()) == len(study)
    if not ((table == 0).any() and (table == 1).any()):
        assert found.alpha.value is found.fleiss_kappa.value is None
        return
    assert found.alpha.value == pytest.approx(
        krippendorff.alpha(table, level_of_measurement="nominal")
    )
    votes = np.nansum(table, axis=0)
    assert found.fleiss_kappa.value == pytest.approx(
        inter_rater.fleiss_kappa(np.column_stack([votes, 3 - votes]))
    )
    for pair in (pair for pair in found.pairs if pair.cohen_kappa.value is not None):
        cells = np.dot([2, 1], table[["ABCD".index(name) for name in pair.annotators]])
        counts = np.bincount(cells[~np.isnan(cells)].astype(int), minlength=4).reshape(2, 2)
        expected = inter_rater.cohens_kappa(counts, return_results=False)
        assert pair.cohen_kappa.value == pytest.approx(expected)


@seeded
@given(studies(), FILTERS)
def test_nearness_and_its_chance_match_trying_every_step(study, filters):
    found = measured(study, **filters).nearness
    for near in found.distances:
        differences = seen = chance = 0
        for _, units, marks in kept(study, **filters):
            for one, other in permutations(marks.values(), 2):
                close = {
                    unit: any(abs(unit - step) <= near.within for step in other)
                    for unit in units
                    if unit not in other
                }
                for step in one.keys() - other.keys():
                    differences += 1
                    seen += close[step]
                    chance += Fraction(sum(close.values()), len(close))
        assert (found.differences, near.differences) == (differences, seen)
        assert near.share.value == share(seen, differences)
        assert near.by_chance.value == share(chance, differences)
        assert near.beyond_chance.value == share(seen - chance, differences)


@seeded
@given(studies(), FILTERS)
def test_categories_and_confusions_match_a_count_of_every_pair(study, filters):
    used, pairs = Counter(), Counter()
    for _, _, marks in kept(study, **filters):
        used.update(category for own in marks.values() for category in own.values())
        for one, other in combinations(marks.values(), 2):
            both = ((one[step], other[step]) for step in one.keys() & other.keys())
            pairs.update(tuple(sorted(given)) for given in both if all(given))
    found = measured(study, **filters).categories
    assert found.uncategorised == used.pop("", 0)
    assert {each.name: each.share.value for each in found.shares} == {
        name: share(marks, used.total()) for name, marks in used.items()
    }
    assert {each.categories: each.share.value for each in found.confusions} == {
        given: share(n, pairs.total()) for given, n in pairs.items() if given[0] != given[1]
    }
    same = share(sum(pairs[name, name] for name in used), pairs.total())
    assert found.same_category.value == (None if "category" in filters else same)


@seeded
@given(studies(), FILTERS)
def test_blame_matches_a_count_of_every_reading_of_every_step(study, filters):
    readings, marked = Counter(), Counter()
    for speakers, units, marks in kept(study, **filters):
        for own in marks.values():
            for step in units:
                keys = [PLAIN[speakers[step]], int((step + Fraction(1, 2)) / len(speakers) * 5)]
                readings.update([*keys, "all"])
                marked.update([*keys, "all"] if step in own else [])
    found = measured(study, **filters)
    rows = {PLAIN[each.name]: each for each in found.agents} | dict(enumerate(found.positions))
    assert rows.keys() >= readings.keys() - {"all"}
    for key, row in rows.items():
        assert row.marks == marked[key]
        assert row.share_of_marks.value == share(marked[key], marked["all"])
        assert row.share_of_steps.value == share(readings[key], readings["all"])
        assert row.ratio.value == share(
            marked[key] * readings["all"], marked["all"] * readings[key]
        )


@seeded
@given(studies(), FILTERS)
def test_what_each_annotator_added_matches_trying_every_order(study, filters):
    counted = [marks for _, _, marks in kept(study, **filters)]
    panels = measured(study, **filters).panels
    assert {panel.annotations: panel.logs for panel in panels} == Counter(map(len, counted))
    for panel in panels:
        new, votes = Counter(), Counter()
        for marks in (marks for marks in counted if len(marks) == panel.annotations):
            votes.update(Counter(step for own in marks.values() for step in own).values())
            orders = list(permutations(marks.values()))
            for order in orders:
                for place, own in enumerate(order):
                    new[place + 1] += Fraction(
                        len(set(own).difference(*order[:place])), len(orders)
                    )
        for each in panel.added:
            assert each.steps_a_log.value == share(new[each.place], panel.logs)
            assert each.share.value == share(new[each.place], votes.total())
            assert panel.vote_shares[str(each.place)].value == share(
                votes[each.place], votes.total()
            )


@pytest.mark.parametrize(("chances", "even"), [([0.4] * 10, True), ([0.9, 0.1] * 5, False)])
def test_the_estimate_brackets_what_a_held_out_fourth_annotator_adds(chances, even):
    draw = random.Random(1)
    study = [
        (
            "a" * 10,
            "",
            {n: {s: "" for s, p in enumerate(chances) if draw.random() < p} for n in "ABCD"},
        )
        for _ in range(600)
    ]
    fourth = measured(study).panels[0].added[3].steps_a_log.value
    [three] = measured([(a, b, {n: marks[n] for n in "ABC"}) for a, b, marks in study]).panels
    assert fourth < three.added[2].steps_a_log.value
    if even:
        assert three.one_more.low < fourth < three.one_more.high
    else:
        assert three.one_more.value < fourth


def test_the_sparse_bootstrap_gives_the_intervals_of_the_dense_one():
    draw = random.Random(2)
    rows = [
        {("all",): n + 5, ("some",): n} if n else {("all",): 5}
        for n in draw.choices(range(4), k=40)
    ]
    table = np.array([[row.get(("some",), 0), row["all",]] for row in rows], dtype=float)
    sparse = SparseBootstrap(rows).ratio(("some",), ("all",), undefined="")
    assert sparse == Bootstrap(table).ratio(0, 1, undefined="")
    assert sparse.low < sparse.value < sparse.high


@seeded
@given(studies(fewest=0), FILTERS, st.data())
def test_names_and_order_change_no_digit_and_the_report_survives_strict_json(study, filters, data):
    renamed = dict(zip("ABCD", data.draw(st.permutations("WXYZ")), strict=True))
    disguised = [
        (speakers, split, {renamed[name]: marks[name] for name in reversed(marks)})
        for speakers, split, marks in data.draw(st.permutations(study))
    ]
    plain, hidden = measured(study, **filters), measured(disguised, **filters)
    assert plain.model_dump(exclude={"pairs"}) == hidden.model_dump(exclude={"pairs"})
    written = json.dumps(plain.model_dump(mode="json"), allow_nan=False)
    assert AgreementReport.model_validate_json(written) == plain
