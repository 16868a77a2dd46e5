import pytest

from tests.scripted_model import ScriptedModel


@pytest.fixture
def scripted(settings):
    with ScriptedModel() as server:
        settings.MERGE_MODEL, settings.MERGE_BASE_URL = "openai:scripted", server.url
        yield server
