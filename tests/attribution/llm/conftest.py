import pytest
from pydantic import BaseModel, Field

from attribution.llm import Question, connect
from tests.scripted_model import ScriptedModel


class Verdict(BaseModel):
    text: str
    score: int = Field(5, ge=1, le=10)


@pytest.fixture(autouse=True)
def _no_real_account(monkeypatch):
    for provider in ("OPENAI", "ANTHROPIC"):
        monkeypatch.delenv(f"{provider}_API_KEY", raising=False)
        monkeypatch.delenv(f"{provider}_BASE_URL", raising=False)


@pytest.fixture
def server():
    with ScriptedModel() as server:
        yield server


@pytest.fixture(params=["openai", "anthropic"])
def provider(request):
    return request.param


@pytest.fixture
def model(provider, server):
    return connect(f"{provider}:scripted", base_url=server.url, context_tokens=32_000)


@pytest.fixture
def question():
    return Question("Judge the text.", "The ferry leaves at 9:15.", Verdict)
