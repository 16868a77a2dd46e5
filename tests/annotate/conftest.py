import pytest

from annotate.jobs import broker
from tests.study import Study


@pytest.fixture
def study(db):
    return Study()


@pytest.fixture
def shared_study(transactional_db, monkeypatch):
    """A study that other threads can see. Its jobs wait for `run_jobs`."""
    monkeypatch.setattr(broker, "wake", lambda job: True)
    return Study()
