import base64
import json
import warnings
from random import Random

import numpy as np
import pytest

from attribution import load_logs
from attribution.logs import Log, Step, ToolCall
from attribution.methods import Settings
from attribution.methods.blinding import blind
from attribution.methods.ranker import Ranker, Weights
from attribution.methods.ranker.features import FEATURES, NAMES, table_of
from attribution.methods.ranker.forest import NODE
from attribution.methods.ranker.scorer import FLOOR, survival
from tests.attribution.methods.ranker.cases import predict, voyage, weights
from tests.real_data import REAL_DATA, needs_real_data

FARE = Log(
    id="fare",
    task="What is the winter fare?",
    final_answer="38",
    steps=[
        Step(agent="Lead", recipient="Coder", content="Coder, please work out the winter fare."),
        Step(agent="Coder", content="```python\ntry: print(fare)\nexcept Exception: raise\n```"),
        Step(agent="Shell", content="NameError: name 'fare' is not defined"),
        Step(agent="Coder", content="```python\nprint(19 * 2)\n```"),
        Step(agent="Shell", content="38"),
        Step(agent="Lead", content="So we have it at last, and the fare comes to **38** pounds."),
    ],
)


def table(log):
    return table_of(blind(log, Settings()))


def where(log, name):
    return np.flatnonzero(table(log)[:, NAMES.index(name)]).tolist()


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("code", [1, 3]),
        ("first code", [1]),
        ("first clean run", [3]),
        ("output", [2, 4]),
        ("error", [2]),
        ("first error next", [1]),
        ("errors before", [3, 4, 5]),
        ("directs", [0]),
        ("was asked", [1]),
        ("work", [1, 3, 5]),
        ("first turn", [0, 1, 2]),
        ("last turn", [3, 4, 5]),
        ("answer's source", [4]),
        ("answer's source next", [3]),
        ("answer first stated", [5]),
        ("request", [0]),
    ],
)
def test_a_feature_holds_where_it_should(name, steps):
    assert where(FARE, name) == steps


def test_an_unstated_answer_is_read_from_the_ending():
    assert where(FARE.model_copy(update={"final_answer": None}), "answer's source") == [4]


def test_tool_calls_count_as_code_and_their_failures_as_errors():
    call = ToolCall(name="fares", arguments={"season": "winter"})
    failed = call.model_copy(update={"result": "no", "status": "error"})
    steps = [
        Step(agent="A", kind="tool_call", content="", tool_calls=[call]),
        Step(agent="A", kind="tool_result", content="no", tool_calls=[failed]),
    ]
    log = FARE.model_copy(update={"steps": steps})
    assert [where(log, name) for name in ("code", "output", "error", "relevance")] == [
        [0],
        [1],
        [1],
        [0],
    ]


@pytest.mark.parametrize("in_text", [False, True])
def test_renaming_agents_changes_no_score(in_text):
    names = {"Lead": "zz_top", "Coder": "A_Much_Longer_Name", "Shell": "WebSurfer", None: None}

    def renamed(step):
        content = step.content.replace("Coder", names["Coder"]) if in_text else step.content
        people = {"agent": names[step.agent], "recipient": names[step.recipient]}
        return step.model_copy(update={**people, "content": content})

    other = FARE.model_copy(update={"steps": tuple(map(renamed, FARE.steps))})
    assert (table(other) == table(FARE)).all()
    assert predict(other).steps == tuple(
        each.model_copy(update={"agent": names[each.agent]}) for each in predict(FARE).steps
    )


def test_nothing_but_the_run_is_read():
    other = FARE.model_copy(
        update={"id": "x", "split": "y", "task_id": "z", "expected_answer": "19"}
    )
    assert predict(other, show_expected_answer=True).steps == predict(FARE).steps


def test_factors_add_up_to_the_score_that_ranks():
    scorer, rows = weights().whole, table(log := voyage(100))
    hazard = scorer.hazard.values(rows)
    scores = (
        rows @ scorer.linear
        + scorer.blame_weight * np.log(scorer.blame.values(rows) + FLOOR)
        + scorer.hazard_weight * (np.log(hazard + FLOOR) + survival(hazard))
    )
    picks = predict(log).steps
    assert [pick.step for pick in picks] == [
        step for step in np.argsort(-scores)[:5] if scores[step] >= scores.mean()
    ]
    for pick in picks:
        total = sum(factor.weight for factor in pick.factors)
        assert total == pytest.approx(scores[pick.step] - scores.mean(), abs=1e-3)
        assert (pick.agent, pick.ideal_action) == (log.steps[pick.step].agent, "")
    assert picks[0].factors[0].text in picks[0].reason


def test_a_feature_says_its_value():
    said = {
        each.name: each.say(value) for each, value in zip(FEATURES, table(FARE)[1], strict=True)
    }
    assert len(said) == len(FEATURES)
    assert said["position"] == "it follows 1 step"
    assert said["remaining"] == "it is followed by 4 steps"
    assert said["speaker's steps"] == "its speaker has 33% of the steps"
    assert said["error"] == "it mentions no error"


@pytest.mark.parametrize(
    "texts",
    [
        [""],
        ["", ""],
        ["船は九時に出る。", "\x00"],
        ["1" * 100_000, "1," * 50_000, '*"`' * 30_000],
        ["again"] * 2500,
    ],
    ids=["one", "empty", "not English", "long runs", "many"],
)
def test_odd_logs_are_ranked(texts):
    log = Log(id="odd", task="", steps=[Step(agent="A", content=text) for text in texts])
    picks = predict(log).steps
    assert 1 <= len(picks) <= min(5, len(texts))
    assert all(np.isfinite(factor.weight) for pick in picks for factor in pick.factors)
    assert {pick.confidence for pick in picks} == {None}


@needs_real_data
def test_every_format_gives_features_that_tell_steps_apart():
    for folder in sorted((REAL_DATA / "logs").iterdir()):
        with warnings.catch_warnings(action="ignore"):
            log = max(load_logs(folder), key=lambda log: len(log.steps))
        assert np.isfinite(table(log)).all()
        assert (np.ptp(table(log), axis=0) > 0).mean() > 0.4, folder.name
        assert where(log, "work"), folder.name


def test_it_needs_weights_until_it_has_some():
    assert (Ranker().needs_weights, Ranker(weights()).needs_weights) == (True, False)
    assert Ranker().cautions(Settings(), 1) == []
    assert len(Ranker().cautions(Settings(view="outputs", show_expected_answer=True), 2)) == 3


def node(**fields):
    def damage(stored):
        forest = stored["whole"]["blame"]
        nodes = np.frombuffer(base64.urlsafe_b64decode(forest["nodes"]), NODE).copy()
        for name, value in fields.items():
            nodes[name][1] = value
        forest["nodes"] = base64.urlsafe_b64encode(nodes.tobytes()).decode()

    return damage


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (node(right=1), "'whole.blame'.*out of range"),
        (node(right=2**31), "out of range"),
        (node(feature=255), "out of range"),
        (node(value=np.nan), "out of range"),
        (node(threshold=np.inf), "out of range"),
        (lambda stored: stored["whole"]["blame"].update(roots=[-1]), "out of range"),
        (lambda stored: stored["whole"]["blame"].update(roots=[0] * 501), "1 to 500 trees"),
        (lambda stored: stored["whole"]["blame"].update(nodes="AAAA"), "whole.blame"),
        (lambda stored: stored["whole"]["linear"].pop(), "whole.linear"),
        (lambda stored: stored["whole"].update(slope=1e300), "whole.slope"),
        (lambda stored: stored["whole"]["domain"]["profiles"][0].pop(), "whole.domain.profiles"),
        (lambda stored: stored["whole"]["domain"].update(profiles=[]), "whole.domain.profiles"),
        (lambda stored: stored["without"].pop(), "without"),
        (lambda stored: stored["folds"].update(key=5), "folds.key"),
        (lambda stored: stored["features"].reverse(), "Train again"),
        (lambda stored: stored.update(version=0), "Train again"),
    ],
)
def test_damaged_weights_are_refused(damage, message):
    damage(stored := json.loads(weights().dumps()))
    with pytest.raises(ValueError, match=message):
        Weights.loads(json.dumps(stored).encode())


def test_any_changed_byte_is_refused_or_harmless():
    content, random, refused = weights().dumps(), Random(0), 0
    assert Weights.loads(content) == weights()
    for damaged in (b"", b"[" * 100_000, content[:-1], b"\x80\x04."):
        with pytest.raises(ValueError, match="damaged"):
            Weights.loads(damaged)
    for _ in range(60):
        changed = bytearray(content)
        changed[random.randrange(len(content) // 6)] = random.choice(b"AZ9_-,")
        try:
            loaded = Weights.loads(bytes(changed))
        except ValueError:
            refused += 1
        else:
            assert 1 <= len(predict(FARE, loaded).steps) <= 5
    assert 0 < refused < 60
