from dataclasses import replace

import pytest

from attribution.llm import Failure
from tests.scripted_model import Say, Status

FINE = {"text": "fine", "score": 7}


def test_a_reply_comes_back_validated_with_its_cost(server, model, question):
    server.queue(Say(FINE, input_tokens=120, output_tokens=9))
    reply = model.ask(question)
    assert (reply.answer, reply.input_tokens, reply.output_tokens) == (
        question.shape(**FINE),
        120,
        9,
    )


@pytest.mark.parametrize(
    ("said", "failure"),
    [
        (Say("I cannot help with that.", stop="refusal"), Failure.REFUSED),
        (Say('{"text": "fi', stop="length"), Failure.CUT),
        (Say(FINE, stop="length"), Failure.CUT),
        (Say(FINE, stop="an_unknown_stop"), Failure.CUT),
        (Say(None), Failure.EMPTY),
        (Say(" \n"), Failure.EMPTY),
        (Say('I would answer {"text": "fine"}, perhaps.'), Failure.PROSE),
        (Say('{"text": "fine",}'), Failure.INVALID),
        (Say('{"text": "fine", "other": NaN}'), Failure.INVALID),
        (Say("[" * 100_000), Failure.INVALID),
        (Say({"score": 7}), Failure.INVALID),
        (Say({"text": "fine", "score": 11}), Failure.INVALID),
        (Status(400, "This model's maximum context length is 4096 tokens."), Failure.TOO_LONG),
        (Status(400, "prompt is too long: 300000 tokens > 200000 maximum"), Failure.TOO_LONG),
        (Status(400, "request exceeds the available context size"), Failure.TOO_LONG),
        (Status(413), Failure.TOO_LONG),
    ],
)
def test_an_unusable_reply_is_recorded_as_what_it_is(server, model, question, said, failure):
    server.queue(said)
    assert model.ask(question).answer is failure
    assert len(server.requests) == 1


def test_every_failure_has_its_own_words():
    assert len({failure.describe() for failure in Failure}) == len(Failure)


@pytest.mark.parametrize("wrapping", ["```json\n%s\n```", "<think>Is it {}?</think>\n%s"])
def test_a_code_fence_or_thinking_around_the_json_is_passed_over(server, model, question, wrapping):
    server.queue(Say(wrapping % '{"text": "fine"}'))
    assert model.ask(question).answer.text == "fine"


@pytest.mark.parametrize(
    "content", [{"text": "a\x00b\ud800 渡😀"}, '{"text": "a\x00b\ud800 渡😀"}']
)
def test_a_reply_is_cleaned_for_storing(server, model, question, content):
    server.queue(Say(content))
    reply = model.ask(question)
    assert reply.answer.text == "a\ufffdb\ufffd 渡😀"
    assert b"\x00" not in reply.text.encode()


@pytest.mark.parametrize(
    ("tokens_read", "truncated"),
    [(2050, True), (4096, True), (4500, False), (8192, False), (0, False)],
)
def test_the_servers_own_count_reveals_a_silently_cut_prompt(
    server, model, question, tokens_read, truncated
):
    server.default = Say(FINE, input_tokens=tokens_read)
    reply = model.ask(replace(question, material="timetable " * 4000))
    assert (reply.answer is Failure.TRUNCATED) == truncated


def test_a_prompt_that_is_the_size_of_a_context_by_chance_is_not_taken_for_cut(
    server, model, question
):
    server.queue(Say(FINE, input_tokens=4096), Say("{", stop="length", input_tokens=4103))
    reply = model.ask(replace(question, material="timetable " * 4000))
    assert (reply.answer, reply.input_tokens) == (question.shape(**FINE), 4096 + 4103)
