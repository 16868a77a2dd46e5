from collections import defaultdict

import pytest
from click.testing import CliRunner

from annotate.site.commands.plant import command
from attribution import load_logs, planted
from attribution.methods.counterfactual import Repair
from attribution.planted import advice
from attribution.planted.runs import cast, log_of
from attribution.planted.scenario import FAULTS

LOGS = planted.logs(seed=3, each=6)


def recovers(log, step, action):
    return planted.replay(Repair(log=log.id, step=step, action=action))


def test_the_team_succeeds_with_no_fault():
    for number in range(24):
        log = log_of("sound", cast(3, number)[0], None)
        assert (log.succeeded, log.final_answer, log.references) == (True, log.expected_answer, ())


def test_every_fault_fails_the_run_at_a_place_that_varies():
    places = defaultdict(set)
    for log in LOGS:
        (cause,) = log.references
        assert (log.succeeded, log.metadata) == (False, {"synthetic": True})
        assert log.steps[cause.step].agent == cause.agent
        assert log.final_answer != log.expected_answer
        assert not recovers(log, cause.step, None)
        assert not recovers(log, cause.step, "Be more careful.")
        assert recovers(log, cause.step, cause.ideal_action)
        places[cause.category].add(cause.step)
    assert [len(steps) > 2 for steps in places.values()] == [True] * 4
    assert len({log.task for log in LOGS}) == len(LOGS)


@pytest.mark.parametrize("log", LOGS[:4], ids=lambda log: log.references[0].category)
def test_the_repair_works_at_no_other_step(log):
    (cause,) = log.references
    steps = range(len(log.steps))
    assert [step for step in steps if recovers(log, step, cause.ideal_action)] == [cause.step]


def test_the_outcome_follows_from_running_and_not_from_the_key():
    number = next(n for n in range(4) if cast(3, n)[1] == "deadlock")
    log, floor = LOGS[number], cast(3, number)[0].carrier_floor
    step = log.references[0].step
    assert recovers(log, step, f"Be ready to pay ${floor}.")
    assert not recovers(log, step, f"Be ready to pay ${floor - 1}.")


def test_all_before_the_cause_is_the_same_whatever_the_fault():
    scenario = cast(3, 0)[0]
    sound = log_of("run", scenario, None)
    outcome = {"steps", "references", "final_answer", "succeeded"}
    for fault in FAULTS:
        log = log_of("run", scenario, fault)
        step = log.references[0].step
        assert log.model_dump(exclude=outcome) == sound.model_dump(exclude=outcome)
        assert log.steps[:step] == sound.steps[:step]
        assert log.steps[step] != sound.steps[step]
    assert {cast(seed, 0)[1] for seed in range(20)} == set(FAULTS)


@pytest.mark.parametrize(
    ("read", "action", "meant"),
    [
        (advice.whole_number, "At step 9, pass on 36 mugs at $4.50, not 63.", 36),
        (advice.whole_number, "Instead of 63, order 36.", 36),
        (advice.whole_number, "Change the quantity from 63 to 36.", 36),
        (advice.whole_number, "Use $4.50.", None),
        (advice.price, "Replace $45.00 with $4.5", "4.50"),
        (advice.amount, "Raise the limit from $120 to $180.", 180),
        (advice.amount, "Raise the limit to $180 to close the deal.", 180),
        (advice.amount, "Do not go above $180.", 180),
        (advice.tools, "Replace hold_items with reserve_stock.", ["reserve_stock"]),
        (advice.tools, "Use book_freight rather than hire_courier.", ["book_freight"]),
        (advice.retries, "Do not use the old price; retry.", True),
        (advice.retries, "Do not retry.", False),
        (advice.retries, "Check it against the task.", False),
    ],
)
def test_an_agent_reads_what_an_action_asks_for(read, action, meant):
    assert read(action) == meant


@pytest.mark.parametrize(("log", "step"), [("trip", 1), ("planted-3-0", 500), ("planted-3-0", -1)])
def test_replay_refuses_what_it_never_ran(log, step):
    with pytest.raises(ValueError, match=log):
        planted.replay(Repair(log=log, step=step, action="Retry."))


def test_the_command_prints_the_same_logs_for_a_seed(tmp_path):
    printed = CliRunner().invoke(command, ["--seed", "3", "--each", "2"])
    (tmp_path / "logs.jsonl").write_bytes(printed.stdout_bytes)
    assert load_logs(tmp_path / "logs.jsonl") == LOGS[:8]
    assert CliRunner().invoke(command, ["--each", "0"]).exit_code == 2
