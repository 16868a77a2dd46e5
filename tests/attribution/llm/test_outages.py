import time

import pytest

from attribution.llm import ModelError, connect
from tests.scripted_model import HangUp, Say, Stall, Status


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(time, "sleep", waited.append)
    return waited


@pytest.mark.parametrize("trouble", [Status(429), Status(500), Status(529), HangUp()])
def test_passing_trouble_is_retried(server, model, question, trouble):
    server.queue(trouble, trouble, Say({"text": "fine"}))
    assert model.ask(question).answer.text == "fine"


def test_a_retry_waits_as_long_as_the_server_asks(server, model, question, waits):
    server.queue(Status(429, headers={"Retry-After": "7"}), Say({"text": "fine"}))
    model.ask(question)
    assert waits == [pytest.approx(7, abs=1)]


@pytest.mark.parametrize(
    ("trouble", "message"),
    [(Status(429), "rate limit"), (Status(503), "failing or busy"), (HangUp(), "not be reached")],
)
def test_three_tries_are_the_most(server, model, question, trouble, message):
    server.default = trouble
    with pytest.raises(ModelError, match=message) as raised:
        model.ask(question)
    assert (raised.value.temporary, len(server.requests)) == (True, 3)


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        (Status(429, kind="insufficient_quota"), "no credit"),
        (Status(400, "Your credit balance is too low."), "no credit"),
        (Status(402), "no credit"),
        (Status(401), "Check (OPENAI|ANTHROPIC)_API_KEY"),
        (Status(404), "Check its name and the base URL"),
        (Status(307, headers={"Location": "/elsewhere"}), "Check its name and the base URL"),
        (Status(400, "temperature is not supported"), "the request's temperature"),
        (Status(200, body="<html>Welcome</html>"), "not a model's reply"),
        (Status(200, body={"choices": []}), "not a model's reply"),
    ],
)
def test_what_waiting_cannot_mend_is_tried_once(server, model, question, trouble, message):
    server.default = trouble
    with pytest.raises(ModelError, match=message) as raised:
        model.ask(question)
    assert (raised.value.temporary, len(server.requests)) == (False, 1)


def test_a_silent_server_times_out(server, provider, question):
    server.default = Stall()
    with pytest.raises(ModelError, match="did not answer in time"):
        connect(f"{provider}:x", base_url=server.url, timeout=0.05).ask(question)


def test_a_wait_of_an_hour_is_left_to_the_caller(server, model, question, waits):
    server.default = Status(429, headers={"Retry-After": "3600"})
    with pytest.raises(ModelError, match="rate limit") as raised:
        model.ask(question)
    assert (raised.value.temporary, len(server.requests), waits) == (True, 1, [])
