import json

import pytest

from attribution.formats.spelling import plain_key
from tests.attribution.formats.samples import lines, read
from tests.attribution.formats.tracers.samples import (
    ANSWER,
    ASKED,
    PAGE,
    RESULT,
    SECRET,
    langfuse_trace,
    node,
    observation,
    observations,
    outline,
    visible,
)

STORY = [
    ("user", "message", ASKED),
    ("surfer", "tool_call", ""),
    ("surfer", "tool_result", PAGE),
    ("surfer", "message", ANSWER),
]


def download(*changed):
    by_id = {each["id"]: each for each in (*observations(), *changed)}
    return {"trace": langfuse_trace(), "observations": list(by_id.values())}


@pytest.mark.parametrize(
    "content",
    [
        download(),
        [download()],
        langfuse_trace() | {"observations": observations()},
        {"data": [langfuse_trace() | {"observations": observations()}], "meta": {}},
        {"data": observations(), "meta": {}},
        {"observations": observations(), "scores": []},
        lines(*observations()),
        [{plain_key(key): each[key] for key in each} for each in observations()],
    ],
    ids=["download", "list", "api", "traces", "page", "no trace", "export", "sdk"],
)
def test_every_layout_tells_the_same_story(content):
    outcome = read(content)
    (log,) = outcome.logs
    assert (outcome.errors, outcome.warnings) == ([], [])
    assert (log.id, log.task, log.final_answer, outline(log)) == ("lf-1", ASKED, ANSWER, STORY)


def test_scores_and_evaluators_reach_only_the_references():
    grader = observation("e", "EVALUATOR", "judge", 12, ANSWER, "Wrong column")
    asking = observation("j", "GENERATION", "chat", 13, SECRET, "No", parentObservationId="e")
    (log,) = read(download(grader, asking)).logs
    assert [(each.category, each.reason) for each in log.references] == [
        ("judge", "Wrong column"),
        ("correct", f"Score: 0\n\n{SECRET}"),
    ]
    assert outline(log) == STORY
    assert SECRET not in visible(log)


def test_the_error_level_fails_a_step_with_its_message():
    failed = {"level": "ERROR", "statusMessage": "Too slow"}
    step = (
        read(download(observation("t", "TOOL", "timetable", 4, {}, None, **failed)))
        .logs[0]
        .steps[2]
    )
    assert (step.content, step.failed) == ("Too slow", True)


def test_a_warning_is_shown_but_fails_nothing():
    warned = observation(
        "w", "EVENT", "cache", 10, None, None, level="WARNING", statusMessage="Old"
    )
    step = read(download(warned)).logs[0].steps[-1]
    assert (step.kind, step.content, step.failed) == ("state", "cache: Warning: Old", False)


def test_an_event_with_only_an_input_is_a_state():
    logged = observation("w", "EVENT", "plan", 10, {"next": "answer"}, None)
    assert read(download(logged)).logs[0].steps[-1].content == 'plan: {"next": "answer"}'


def test_retrievers_and_guardrails_are_steps_but_embeddings_are_not():
    (log,) = read(
        download(
            observation("v", "EMBEDDING", "embed", 10, "ferry", [0.25, 0.5]),
            observation("r", "RETRIEVER", "search", 11, "ferry", [{"page_content": "By the pier"}]),
            observation("u", "GUARDRAIL", "polite", 15, ANSWER, "passed"),
        )
    ).logs
    assert [step.kind for step in log.steps[4:]] == ["tool_call", "decision"]
    assert log.steps[4].tool_calls[0].result == "By the pier"


def test_an_older_langgraph_trace_has_its_tools_and_not_its_loop():
    tool = observation("t", "SPAN", "timetable", 4, "{'port': 'Oban'}", RESULT)
    edge = observation("e", "SPAN", "should_continue", 3, {}, "continue", metadata=node("agent"))
    assert outline(read(download(tool, edge)).logs[0]) == STORY


def test_opentelemetry_attributes_give_the_instructions():
    attributes = {
        "openinference.span.kind": "LLM",
        "llm.input_messages.0.message.role": "system",
        "llm.input_messages.0.message.content": "Be brief.",
        "llm.input_messages.1.message.role": "user",
        "llm.input_messages.1.message.content": ASKED,
    }
    first = observations()[3] | {"metadata": json.dumps({"attributes": attributes})}
    assert read(download(first)).logs[0].agents[0].instructions == "Be brief."


def test_a_download_without_content_says_how_to_get_it():
    bare = [each | {"input": None, "output": None} for each in observations()]
    outcome = read(download(*bare))
    assert outcome.logs == []
    assert "fetch them from Langfuse's API" in outcome.errors[0]


def test_a_trace_without_its_observations_says_so():
    outcome = read(langfuse_trace() | {"observations": ["g1", "g2"]})
    assert outcome.logs[0].final_answer == ANSWER
    assert "without its observations" in outcome.warnings[0]


def test_a_page_that_is_not_the_last_is_not_taken_for_whole():
    outcome = read({"data": observations(), "meta": {"cursor": "abc"}})
    assert "further pages" in outcome.warnings[0]
