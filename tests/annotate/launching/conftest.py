import pytest

from tests.launching import offer
from tests.scripted_model import ScriptedModel, blaming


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
