import pytest

from tests.tracing import Sender


@pytest.fixture
def sender(study):
    return Sender(study)
