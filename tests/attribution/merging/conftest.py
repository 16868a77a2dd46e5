import pytest

from attribution.labels import GoldStep, Perspective
from attribution.llm import connect
from tests.scripted_model import ScriptedModel


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    with ScriptedModel() as server:
        yield server


@pytest.fixture
def model(server):
    return connect("openai:scripted", base_url=server.url)


@pytest.fixture
def marked():
    """Step 7, from each annotator's reason, or reason and ideal action."""

    def build(**texts):
        pairs = {
            name: (text, "") if isinstance(text, str) else text for name, text in texts.items()
        }
        perspectives = tuple(
            Perspective(annotator=name, reason=reason, ideal_action=action)
            for name, (reason, action) in pairs.items()
        )
        return GoldStep(
            step=7, agent="Surfer", votes=len(texts), consensus=1, rank=1, perspectives=perspectives
        )

    return build
