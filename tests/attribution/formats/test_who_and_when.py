import pytest

from attribution.logs import Agent, Reference
from tests.attribution.formats.samples import benchmark_fields, read


def test_brackets_become_a_recipient_or_a_kind():
    [log] = read(benchmark_fields()).logs
    assert [(step.agent, step.kind, step.recipient) for step in log.steps] == [
        ("human", "message", None),
        ("Orchestrator", "reasoning", None),
        ("Orchestrator", "message", "Surfer"),
        ("Surfer", "message", None),
        ("Orchestrator", "decision", None),
    ]


def test_the_name_is_the_speaker_where_there_is_one():
    history = [{"role": "user", "name": "Coder (junior)", "content": "x"}]
    [log] = read(benchmark_fields(history=history, system_prompt={"Coder": "Write code."})).logs
    assert log.steps[0].agent == "Coder (junior)"
    assert log.agents == (Agent(name="Coder", instructions="Write code."),)
    assert log.final_answer is None


def test_the_task_and_both_answers_are_kept():
    [log] = read(benchmark_fields(), "Hand-Made/4.json").logs
    assert (log.id, log.split, log.task_id) == ("Hand-Made/4", "Hand-Made", "q-1")
    assert (log.expected_answer, log.final_answer) == ("9:15", "7:40")


def test_labels_go_to_the_reference_and_nowhere_else():
    fields = benchmark_fields(mistake_type="Misread", labels=["Factual"], level=2, hint="winter")
    outcome = read({**fields, "is_correct": False})
    [log] = outcome.logs
    reason = "It read the winter column."
    assert log.references == (
        Reference(step=3, agent="Surfer", category="Misread, Factual", reason=reason),
    )
    assert log.metadata == {"level": "2"}
    assert outcome.warnings == ['runs/a.json: the field "hint" is not known and was left out']


def test_blaming_another_agent_keeps_both_and_warns_without_giving_the_label_away():
    outcome = read(benchmark_fields(mistake_agent="Orchestrator"))
    assert outcome.logs[0].references[0].agent == "Orchestrator"
    [warning] = outcome.warnings
    assert "not the speaker" in warning
    assert "3" not in warning
    assert "Orchestrator" not in warning


@pytest.mark.parametrize(("written", "step"), [("late", None), ("99", 99)])
def test_a_doubtful_step_is_a_warning(written, step):
    outcome = read(benchmark_fields(mistake_step=written))
    assert outcome.logs[0].references[0].step == step
    assert len(outcome.warnings) == 1


def test_a_log_with_no_labels_has_no_reference():
    fields = benchmark_fields(mistake_agent=None, mistake_step="none", mistake_reason="")
    assert read(fields).logs[0].references == ()


@pytest.mark.parametrize("history", [[], None, [{"content": "x"}], [{"role": "A"}]])
def test_a_broken_history_is_an_error(history):
    outcome = read(benchmark_fields(history=history), named=False)
    assert (outcome.logs, len(outcome.errors)) == ([], 1)
