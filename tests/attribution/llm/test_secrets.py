import logging
import traceback
from base64 import b64encode

import pytest

from attribution.llm import ModelError, connect
from tests.scripted_model import Say, Status

KEY = "sk-MARKER-0123456789"
ECHO = f"Incorrect key {KEY}, also known as sk-MARKER***6789"


@pytest.fixture(autouse=True)
def _key(provider, monkeypatch, caplog, _no_real_account):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
    caplog.set_level(logging.DEBUG)


def with_credentials(url):
    return url.replace("://", "://lab:MARKER%40word@") + "?token=MARKER-in-query"


def everything_in(error):
    """Its whole chain, also the links that a traceback hides."""
    if error is None:
        return ""
    shown = "".join(traceback.format_exception(error))
    return shown + repr(error) + everything_in(error.__cause__ or error.__context__)


def test_the_key_goes_to_the_server(server, model, question):
    server.queue(Say({"text": "fine"}))
    model.ask(question)
    assert KEY in str(server.requests[0].headers)


def test_credentials_in_the_base_url_go_to_the_server(server, provider, question):
    server.queue(Say({"text": "fine"}))
    connect(f"{provider}:x", base_url=with_credentials(server.url)).ask(question)
    (request,) = server.requests
    assert request.headers["authorization"] == f"Basic {b64encode(b'lab:MARKER@word').decode()}"
    assert request.path.endswith("s?token=MARKER-in-query")


def test_no_other_variable_supplies_a_key(server, provider, model, question, monkeypatch):
    monkeypatch.delenv(f"{provider.upper()}_API_KEY")
    monkeypatch.setenv("OPENAI_ADMIN_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", KEY)
    server.queue(Say({"text": "fine"}))
    assert model.ask(question).answer.text == "fine"
    assert KEY not in str(server.requests[0].headers)


@pytest.mark.parametrize("code", [200, 400, 401, 404, 429, 500])
def test_an_echoed_key_reaches_no_error_and_no_log_line(server, provider, question, caplog, code):
    headers = {"Retry-After": "0.001", "X-Request-Id": KEY, "Request-Id": KEY}
    server.default = Status(code, ECHO, kind=KEY, headers=headers)
    model = connect(f"{provider}:x", base_url=with_credentials(server.url))
    with pytest.raises(ModelError) as raised:
        model.ask(question)
    assert "MARKER" not in everything_in(raised.value) + caplog.text + repr(model) + str(
        vars(model)
    )


def test_a_key_inside_a_reply_is_hidden(server, provider, question):
    server.queue(Say({"text": f"{KEY} MARKER@word MARKER-in-query"}))
    reply = connect(f"{provider}:x", base_url=with_credentials(server.url)).ask(question)
    assert reply.answer.text == "[hidden] [hidden] [hidden]"
    assert "MARKER" not in repr(reply)


@pytest.mark.parametrize("key", [f"{KEY}\nmore", f"{KEY}…"])
def test_a_mistyped_key_is_named_but_not_shown(provider, model, question, monkeypatch, key):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", key)
    with pytest.raises(ModelError, match="_API_KEY holds") as raised:
        model.ask(question)
    assert "MARKER" not in everything_in(raised.value)


def test_a_refused_setting_is_not_repeated(provider):
    url = with_credentials("http://localhost:port")
    for spec in (KEY, f"{provider}:x"):
        with pytest.raises(ValueError, match=r"NAME|URL") as raised:
            connect(spec, base_url=url)
        assert "MARKER" not in everything_in(raised.value)


def test_the_libraries_still_log_for_other_callers(server, model, question, caplog):
    server.queue(Say({"text": "fine"}))
    model.ask(question)
    logging.getLogger("httpx2").info("another request")
    assert "another request" in caplog.text
