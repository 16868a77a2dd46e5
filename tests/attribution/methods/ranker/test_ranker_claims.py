"""What the ranker says of a step, and of its own confidence, is true."""

import numpy as np
import pytest

from attribution import load_logs
from attribution.logs import Log, Step
from attribution.methods.ranker import domain
from attribution.methods.ranker.features import FEATURES, NAMES
from attribution.methods.ranker.method import UNLIKE
from attribution.methods.ranker.scorer import picks
from attribution.tasks import task_keys
from tests.attribution.methods.ranker.cases import predict, voyage, voyages, weights
from tests.attribution.methods.ranker.test_ranker_picks import FARE, table, where
from tests.real_data import REAL_DATA, needs_real_data


def saying(text, agent="A"):
    return Log(id="one", task="Find the fare.", steps=[Step(agent=agent, content=text)])


@pytest.mark.parametrize(
    ("name", "text", "holds"),
    [
        ("code", "Send it in ```python code blocks, or in ```sh code blocks.", False),
        ("code", "```python blocks are what it runs.\nSend one.", False),
        ("code", "Open the block with ```python\nand close it.", False),
        ("code", "```json\n{}\n```", False),
        ("code", "Run:\n```python\nprint(1)\n```", True),
        ("code", "1. Run:\r\n   ````c++ \r\n   f();", True),
        ("conclusion", "It can answer based on a page.", False),
        ("conclusion", "Therefore it is 38.", True),
        ("approval", "List the verified facts.", False),
        ("approval", "The fare has been verified.", True),
        ("correction", "Warning: the clock may be incorrect.", False),
        ("correction", "My sum was incorrect.", True),
        ("error", "execution failed", False),
        ("error", "exit code 1", True),
    ],
)
def test_a_mere_mention_is_not_the_thing(name, text, holds):
    assert bool(where(saying(text), name)) == holds


@pytest.mark.parametrize("agent", ["user", "User", "human", "system", "user_researcher", "Clerk"])
def test_the_teams_input_is_no_agents_work(agent):
    log = saying("Always be polite, and never book a cabin without asking first.", agent)
    assert bool(where(log, "work")) == (agent in ("user_researcher", "Clerk"))


@needs_real_data
@pytest.mark.parametrize("path", ["openai_messages", "atif/openhands_hello_world.json"])
def test_a_chats_prompts_are_no_agents_work(path):
    for log in load_logs(REAL_DATA / "logs" / path):
        workers = {log.steps[step].agent for step in where(log, "work")}
        assert workers
        assert not workers & {"user", "system"}


def test_an_unlike_log_is_ranked_without_confidence_and_says_why():
    prediction = predict(FARE)
    assert {pick.confidence for pick in prediction.steps} == {None}
    (note,) = prediction.notes
    assert note.startswith(UNLIKE)
    assert '"output" is higher' in note


def test_like_logs_rarely_lose_their_confidence():
    firsts = [predict(voyage(number)).steps[0] for number in range(100, 160)]
    assert sum(pick.confidence is None for pick in firsts) <= 6


def test_a_folds_model_describes_only_the_logs_that_it_learned_from():
    for log in voyages():
        profile = tuple(table(log).mean(axis=0).round(4))
        knows = [profile in scorer.domain.profiles for scorer in weights().without]
        assert knows == [fold != weights().folds[min(task_keys(log))] for fold in range(5)]


def test_many_training_logs_are_sampled():
    tables = np.random.default_rng(0).random((2, 401, 1, len(NAMES)))
    assert len(domain.Domain.of(tables).profiles) == 2 * 134


@pytest.mark.parametrize(
    ("scores", "steps"),
    [
        ([7], [0]),
        ([1, 9, 6, 2], [1, 2]),
        ([0.1] * 3, [0, 1, 2]),
        ([-90, 1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2]),
    ],
)
def test_later_picks_below_the_mean_are_dropped(scores, steps):
    assert picks(np.array(scores, dtype=float)) == steps


def test_the_first_conclusion_is_said_plainly():
    say = FEATURES[NAMES.index("first conclusion")].say
    assert say(1) == "it is the first reply in which an agent seems to draw a conclusion"
    assert say(0) == "it is not the first reply in which an agent seems to draw a conclusion"
