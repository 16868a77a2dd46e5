import subprocess
import sys

import pytest

from attribution.llm import ModelError, connect
from attribution.llm.endpoint import Endpoint
from tests.scripted_model import Say


@pytest.mark.parametrize("spec", ["", "gpt-x", "openai:", "openai: ", ":gpt-x", "ollama:llama3"])
def test_a_bad_spec_is_told_the_right_form(spec):
    with pytest.raises(ValueError, match="openai:NAME or anthropic:NAME"):
        connect(spec)


@pytest.mark.parametrize(
    "url", ["localhost:11434", "ftp://localhost", "http://", "http://localhost:port", "http://[::1"]
)
def test_a_bad_base_url_is_refused(url):
    with pytest.raises(ValueError, match="base URL must look like"):
        connect("openai:x", base_url=url)


@pytest.mark.parametrize("setting", [{"context_tokens": 0}, {"context_tokens": 8}, {"timeout": 0}])
def test_an_impossible_limit_is_refused(setting):
    with pytest.raises(ValueError, match="must be"):
        connect("openai:x", **setting)


def test_a_base_url_that_the_client_refuses_is_a_plain_error(server, provider, question):
    with pytest.raises(ModelError, match="base URL is not valid"):
        connect(f"{provider}:x", base_url=f"{server.url}/\x01/x").ask(question)
    assert server.requests == []


def test_a_name_may_hold_colons(server, question):
    server.queue(Say({"text": "fine"}))
    model = connect("openai:llama3.1:8b", base_url=server.url)
    model.ask(question)
    assert (model.name, server.requests[0].body["model"]) == ("openai:llama3.1:8b", "llama3.1:8b")


def test_connecting_loads_no_sdk():
    program = (
        "import sys, attribution.merging, attribution.llm as llm;"
        "llm.connect('openai:x'); llm.connect('anthropic:x');"
        "print({'openai', 'anthropic', 'httpx2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_an_unknown_server_is_assumed_to_have_a_small_context(server, provider):
    assert connect(f"{provider}:x", base_url=server.url).budget.context_tokens == 4096
    assert connect(f"{provider}:x").budget.context_tokens == 128_000


def test_the_providers_own_base_url_variable_is_honoured(server, provider, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.url)
    assert connect(f"{provider}:x").endpoint.url == server.url


def test_a_hosted_model_needs_its_key(server):
    endpoint = Endpoint.parse(
        server.url, hosted_url=server.url, key_variable="OPENAI_API_KEY", timeout=1
    )
    with pytest.raises(ModelError, match="OPENAI_API_KEY is not set"):
        endpoint.key()
