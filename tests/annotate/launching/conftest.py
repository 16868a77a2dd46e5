from functools import partial

import pytest

from attribution.methods.ranker import training
from tests.launching import offer
from tests.scripted_model import ScriptedModel, blaming


@pytest.fixture
def fits(monkeypatch):
    """The real training, with few trees. Each call is listed."""
    done, fit = [], partial(training.fit, options={"trees": 3})
    monkeypatch.setattr(training, "fit", lambda logs, **more: done.append(1) or fit(logs, **more))
    return done


@pytest.fixture
def server(settings):
    with ScriptedModel() as server:
        server.default = blaming(2)
        offer(settings, server)
        yield server


@pytest.fixture(params=["openai", "anthropic"])
def either(request, server, settings):
    """The server, as each provider's in turn."""
    offer(settings, server, f"{request.param}:scripted")
    return server
