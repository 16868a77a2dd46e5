from tests.attribution.formats.harnesses.samples import MINI, NEW_TRAJECTORY, OLD_TRAJECTORY
from tests.attribution.formats.samples import read


def test_each_turn_is_a_step_and_the_task_is_no_demonstration():
    (log,) = read(OLD_TRAJECTORY, "runs/a.traj").logs
    assert (log.task, log.final_answer, log.succeeded) == ("The clock is slow.", "+ tick", None)
    assert [(agent.name, agent.instructions) for agent in log.agents] == [("main", "You fix bugs.")]
    assert [(s.content, c.arguments, c.result) for s in log.steps for c in s.tool_calls] == [
        ("Look.", "ls", "clock.py\n\n[state] dir: /a"),
        ("Go.", "submit", "+ tick"),
    ]
    assert not any(step.saw or step.model_input for step in log.steps)


def test_a_recorded_prompt_keeps_only_what_no_step_holds():
    (log,) = read(NEW_TRAJECTORY, "runs/a.traj").logs
    assert [(step.model_input, [(r.first, r.last) for r in step.saw]) for step in log.steps] == [
        ("[user]\nThe clock is slow.", []),
        (None, [(0, 0)]),
        ("[observation]\n(1 line omitted)", [(0, 0)]),
        (None, []),
    ]
    assert "Which file?" in log.steps[0].content
    assert (log.steps[0].duration, log.task_id) == (0.5, "clock-1")
    assert (log.steps[3].content, log.steps[3].tool_calls) == ("Exit due to cost limit", ())


def test_attempts_that_are_left_out_are_reported():
    outcome = read({"attempts": [NEW_TRAJECTORY, OLD_TRAJECTORY]})
    assert len(outcome.logs[0].steps) == 2
    assert "several attempts" in outcome.warnings[0]


def test_a_run_with_no_turns_is_an_error():
    assert "before its first action" in read(OLD_TRAJECTORY | {"trajectory": []}).errors[0]


def test_mini_swe_agents_command_output_is_not_the_user_speaking():
    (log,) = read(MINI).logs
    assert [(step.kind, step.parent, step.failed) for step in log.steps[2:6]] == [
        ("tool_call", None, False),
        ("tool_result", 2, True),
        ("tool_call", None, False),
        ("tool_result", 4, False),
    ]
    assert {step.agent for step in log.steps[2:6]} == {"mini-swe-agent"}
    assert (log.steps[2].tool_calls[0].arguments, log.final_answer) == ("ls x", "+ tick")
    assert log.steps[6].content == "Exit: Submitted"
