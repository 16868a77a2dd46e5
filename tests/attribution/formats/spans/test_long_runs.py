import pytest

from attribution.formats.limits import Limits
from tests.attribution.formats.samples import lines, read
from tests.attribution.formats.spans.samples import TASK, chat, otlp, row, says


def as_trace(calls):
    rows = (row(n + 1, 0, "chat", 2 * n, 2 * n + 1, chat(*call)) for n, call in enumerate(calls))
    return lines(*(otlp([span]) for span in rows))


def as_step_records(calls):
    return lines(
        *(
            {"step_id": n + 1, "agent_name": "A", "input": asked, "output": reply}
            for n, (asked, reply) in enumerate(calls)
        )
    )


def repeating(count):
    history = [says("user", TASK)]
    for n in range(count):
        reply = says("assistant", f"Reply {n}. " + "word " * 40)
        yield history, reply
        history = [*history, reply, says("user", f"Go on, {n}.")]


def pasting(count, gap="\n"):
    history = "So far:"
    for n in range(count):
        reply = f"Reply {n}. " + "word " * 20 + f"end {n}."
        yield [says("user", history)], says("assistant", reply)
        history += f"{gap}{reply}{gap}Observed <{n}>."


@pytest.mark.parametrize("layout", [as_trace, as_step_records])
def test_repeated_history_counts_against_the_limit_on_raw_records_and_not_the_logs(layout):
    text = layout(repeating(40))
    assert len(text) > 200_000
    outcome = read(text, limits=Limits(log_bytes=50_000))
    assert (outcome.errors, len(outcome.logs)) == ([], 1)
    (error,) = read(text, limits=Limits(trace_bytes=100_000)).errors
    assert "100,000 bytes (RASHOMON_MAX_TRACE_BYTES)" in error


@pytest.mark.parametrize("layout", [as_trace, as_step_records])
def test_the_log_that_small_records_make_is_held_to_the_limit(layout):
    calls = [([says("user", TASK)], says("assistant", f"{n} " * 500)) for n in range(20)]
    (error,) = read(layout(calls), limits=Limits(log_bytes=10_000)).errors
    assert "its log is larger than the limit of 10,000 bytes (RASHOMON_MAX_LOG_BYTES)" in error


def test_a_trace_of_very_many_spans_is_refused():
    rows = [row(n + 1, 0, "work", 0, 1) for n in range(1001)]
    (error,) = read(lines(*rows), limits=Limits(steps=2)).errors
    assert "has over 1,000 records" in error


@pytest.mark.parametrize("layout", [as_trace, as_step_records])
@pytest.mark.parametrize("gap", ["\n", " "])
def test_history_pasted_into_a_prompt_is_stored_once(layout, gap):
    (log,) = read(layout(pasting(60, gap))).logs
    inputs = [step.model_input or "" for step in log.steps]
    assert [n for n in range(59) if f"Observed <{n}>." not in "".join(inputs)] == []
    assert max(map(len, inputs[10:])) < 300
    last = len(inputs) - 1
    assert inputs[-1].startswith(f"[as in the input of step {last - 1}, up to ")
    assert log.steps[-1].saw[-1].last == last - 1


def test_a_step_still_saw_the_steps_that_the_shared_opening_quotes():
    (log,) = read(as_trace(pasting(30))).logs
    assert [(seen.first, seen.last) for seen in log.steps[30].saw] == [(1, 29)]
