import json

import pytest

from attribution.methods.rules import Rule, load_rules
from attribution.methods.rules.files import dumps
from tests.attribution.methods.rules.stories import call, diagnose, result, say

STEPS = [
    say("Planner", "Große Straße: find the FARE.", "Worker"),
    call("search", q="fare"),
    result("search", "Error: quota", "error"),
    say("Worker", "Probably 40 euros."),
    say("Checker", "Verified."),
    say("Worker", "Probably by ferry."),
]


def rule(**fields):
    texts = {"name": "Guess", "reason": "It guesses.", "ideal_action": "Look it up."}
    return {**texts, "when": {"words": ["probably"]}, **fields}


def hits(steps=STEPS, **fields):
    return diagnose(*steps, built_in=False, custom=[rule(**fields)])


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, [3, 5]),
        ({"when": {"words": ["probably", "ferry"]}}, [5]),
        ({"when": {"words": ["."], "agent": "checker"}}, [4]),
        ({"when": {"words": ["fare"]}}, [0, 1]),
        ({"when": {"recipient": "worker"}}, [0]),
        ({"when": {"tool": "search", "failed": False}}, [1]),
        ({"when": {"kind": "tool_result", "failed": True}}, [2]),
        ({"when": {"pattern": r"^probably \d+"}}, [3]),
        ({"before": {"failed": True, "within": 1}}, [3]),
        ({"before": {"failed": True}, "blame": "before"}, [2]),
        ({"after": {"agent": "Checker", "absent": True}}, [5]),
        ({"after": {"agent": "Worker"}, "blame": "after"}, [5]),
        ({"before": {"agent": "Planner", "within": 3, "absent": True}}, [5]),
    ],
)
def test_conditions(fields, expected):
    assert [each.step for each in hits(**fields).steps] == expected


@pytest.mark.parametrize("when", [{"words": ["needle"]}, {"pattern": "ne+dle"}])
def test_the_quotation_holds_the_match_after_letters_of_any_width(when):
    [found] = hits([say("A", "ß語 " * 500 + "a NEEDLE here" + " x" * 500)], when=when).steps
    assert "a NEEDLE here" in found.quotations[0].text and len(found.quotations[0].text) < 200


def test_own_rules_rank_first_and_hits_on_one_step_are_joined():
    found = diagnose(*STEPS, custom=[rule(when={"words": ["ferry"]}), rule(name="Any")])
    assert [each.step for each in found.steps] == [3, 5]
    assert found.steps[0].reason.startswith("Any: It guesses.\nUnhandled tool error:")


def test_a_long_list_of_hits_is_cut_and_says_so():
    found = hits([say("A", "Probably.")] * 30)
    assert len(found.steps) == 20 and "30 steps" in found.notes[0]


def test_a_pattern_that_would_backtrack_for_ever_just_misses():
    assert hits([say("A", "a" * 100_000 + "!")], when={"pattern": "(a+)+$"}).steps == ()


def test_a_step_too_long_for_a_large_pattern_is_searched_at_its_ends_and_says_so():
    found = hits([say("A", "x" * 500_000 + "needle")], when={"pattern": "needle|y{900}"})
    assert found.steps and "only the start and end" in found.notes[0]


def test_many_long_steps_share_one_allowance_and_a_short_one_is_read_whole():
    custom = [rule(when={"pattern": "x{900}|needle"})]
    long = say("A", f"{'hay ' * 10_000}needle {'hay ' * 10_000}")
    alone = diagnose(long, built_in=False, custom=custom)
    assert (len(alone.steps), alone.notes) == (1, ())
    many = diagnose(*[long] * 20, say("A", "A needle."), built_in=False, custom=custom)
    assert [each.step for each in many.steps] == [20] and "only the start and end" in many.notes[0]


def test_a_file_round_trips(tmp_path):
    rules = [Rule(**rule(name="Größe", before={"failed": False, "absent": True}))]
    (path := tmp_path / "rules.json").write_text(dumps(rules), encoding="utf-8-sig")
    assert load_rules(path) == rules


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be read"),
        (b"[\n{,", "line 2, column 2: It is not JSON"),
        (b"[\xff]", "not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        ({}, "must be a list"),
        ([rule(), 3], "rule 2: "),
        ([rule(), rule(name="GUESS")], "Two rules are named"),
        ([rule(when={})], "rule 1, .when.: Give at least one condition"),
        ([rule(when={"word": "x"})], "when.word.: There is no such field"),
        ([rule(when={"pattern": "(?=x)"})], "when.pattern.: This is no RE2 pattern"),
        ([rule(when={"pattern": ".{900}"})], "too large"),
        ([rule(when={"pattern": "x" * 501})], "at most 500 characters"),
        ([rule(when={"pattern": "\ud800"})], "when.pattern"),
        ([rule(blame="after")], "must require one"),
        ([rule(reason=" ")], "reason"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(tmp_path, content, message):
    path = tmp_path / "rules.json"
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    with pytest.raises(ValueError, match=f"rules.json: .*{message}"):
        load_rules(path)
