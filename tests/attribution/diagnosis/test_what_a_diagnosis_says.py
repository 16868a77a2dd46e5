import pytest

from attribution import attribute, planted
from attribution.diagnosis import diagnosis_of
from attribution.labels import Prediction
from attribution.logs import Log
from tests.diagnoses import edge, plain_log, quote, reasoned, unruly, unruly_log

LOG = plain_log()


def sample(*steps, **fields):
    return Prediction(log="one", steps=steps, **fields)


def top(*samples, log=LOG):
    return diagnosis_of(log, samples).blamed[0]


def test_a_quotation_is_evidence_only_if_it_is_in_its_step_whatever_the_sample_claims():
    quotations = [
        quote(2, "turn 2  OF one") | {"found": False},
        quote(3, "Turn 2 of one"),
        quote(-1, "Turn 8 of one"),
        quote(2, "zz"),
        quote(2, "of"),
        quote(2, " "),
    ]
    quotes = top(sample({"step": 2, "quotations": quotations})).quotes
    assert [(each.step, each.text) for each in quotes.found] == [(2, "turn 2  OF one")]
    assert [each.step for each in quotes.not_found] == [3, -1, 2]


def test_a_quotation_from_a_steps_input_says_so():
    log = Log(id="one", task="", steps=[{"agent": "A", "content": "Done", "model_input": "Add 2"}])
    said = {"step": 0, "quotations": [quote(0, "Add 2"), quote(0, "Done")]}
    assert [each.in_input for each in top(sample(said), log=log).quotes.found] == [True, False]


def test_nothing_that_the_rules_quote_is_flagged():
    diagnoses = [diagnosis_of(log, attribute(log, "rules")) for log in planted.logs(each=3)]
    quotes = [each.quotes for found in diagnoses for each in found.blamed]
    assert any(each.found for each in quotes) and not any(each.not_found for each in quotes)


def tried(standing, recoveries, tries=4):
    return {"standing": standing, "tries": tries, "recoveries": recoveries}


@pytest.mark.parametrize(
    ("entry", "method", "text"),
    [
        ({"confidence": 0.8}, "", "stated confidence 80%"),
        ({"confidence": 0.996}, "falat", "stated confidence over 99%"),
        ({"confidence": 0.4}, "ranker", "calibrated confidence 40%"),
        ({"confidence": 0}, "ranker", "calibrated confidence under 1%"),
        ({"confidence": 0.4}, "agentlocate", "stated confidence 40%"),
        ({"confidence": 0.75, "check": tried("replayed", 3)}, "", "recovery rate 75%"),
        ({"confidence": 0.75, "check": tried("imagined", 3)}, "", "imagined recovery rate 75%"),
        ({"confidence": 0.9, "check": tried("replayed", 3)}, "", "stated confidence 90%"),
        ({"confidence": 7}, "", None),
    ],
)
def test_a_confidence_says_what_kind_it_is(entry, method, text):
    sure = top(sample({"step": 1, **entry}, origin={"method": method})).confidence
    assert (sure and sure.text) == text


def test_a_vote_gives_its_weight_and_several_samples_their_share():
    assert top(reasoned(origin={"method": "agentlocate"})).confidence.kind == "vote"
    sure = top(reasoned(), sample({"step": 5}), sample(failure="cut")).confidence
    assert (sure.kind, sure.value, sure.text) == ("samples", 0.5, "1 of 2 samples")


@pytest.mark.parametrize(
    ("checks", "titles", "words"),
    [
        ([None], ["Unverified"], "Nothing put it to the test"),
        ([{"standing": "verified"}], ["Verified"], "Nothing was run"),
        ([tried("imagined", 4)], ["Imagined: 4 of 4 tries recovered"], "Nothing was run"),
        ([tried("replayed", 0)], ["Replayed: 0 of 4 tries recovered"], "did not save"),
        ([tried("replayed", 9)], ["Replayed"], "really run"),
        ([tried("replayed", 1), tried("replayed", 2)], ["Replayed: 3 of 8 tries recovered"], ""),
        (
            [{"standing": "verified"}, None, {"standing": "unverified"}],
            ["Verified in 1 of 3 samples", "Unverified in 2 of 3 samples"],
            "",
        ),
    ],
)
def test_a_check_is_never_overstated(checks, titles, words):
    tested = top(*(sample({"step": 1, "check": check}) for check in checks)).tested
    assert [each.title for each in tested] == titles
    assert words in tested[0].meaning


def test_the_sums_count_valid_ballots_by_location():
    poll = diagnosis_of(LOG, [reasoned()]).workings[0].poll
    assert [(each.step, each.agent, each.total, each.chosen) for each in poll.sums] == [
        (2, "Agent0", 0.3, True),
        (7, "Agent1", 0.25, False),
    ]


def test_a_graph_keeps_only_what_is_possible_and_says_what_it_lost():
    graph = {
        "nodes": [
            {"step": 4, "text": "first"},
            {"step": 4},
            {"step": 9},
            {"step": 1, "pruned": "x"},
        ],
        "edges": [edge(4, None), edge(4, 6), edge(4, 6), edge(6, 4), edge(4, 4), edge(4, 9)],
    }
    found = diagnosis_of(LOG, [sample(graph=graph)]).workings[0].propagation
    assert [(node.step, node.text) for node in found.kept] == [(4, "first"), (6, "")]
    assert [each.later for each in found.kept[0].edges] == [6, None]
    assert [node.step for node in found.pruned] == [1]
    assert "1 node outside the log, and 3 edges" in found.left_out


def test_impossible_steps_keep_their_rank_but_are_neither_cited_nor_tested():
    found = diagnosis_of(Log(**unruly_log()), unruly(), planned=3)
    assert [each.step for each in found.blamed] == [1, 0, -1, 10**30, 2, None]
    assert [each.tested[0].standing for each in found.blamed[1:4]] == ["replayed"] + [
        "unverified"
    ] * 2
    assert found.cited() == [*range(41), 44]
    assert (found.answered, found.failed[0].samples, found.missing) == (1, 1, 1)


PAID = {"calls": 2, "input_tokens": 10, "output_tokens": 5, "seconds": 1.5}


@pytest.mark.parametrize(
    ("samples", "text"),
    [
        (
            [{"usage": PAID}, {"usage": PAID, "failure": "cut"}],
            "4 calls · 30 tokens · 3.0 s in calls",
        ),
        ([{"usage": PAID}, {}], "Not recorded"),
        ([{"usage": {}}], "Not recorded"),
        ([{"usage": {"calls": 1}}], "1 call · tokens not recorded · seconds not recorded"),
        ([{"usage": {"seconds": 2}}], "calls not recorded · tokens not recorded · 2.0 s in calls"),
        ([{"usage": {}, "origin": {"method": "rules"}}], "No model was called"),
        ([{"origin": {"method": "mine"}}], "Not recorded"),
    ],
)
def test_a_cost_that_nobody_recorded_is_not_zero(samples, text):
    assert diagnosis_of(LOG, [sample(**fields) for fields in samples]).cost.text == text
