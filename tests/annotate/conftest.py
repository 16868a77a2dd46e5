import pytest

from annotate.jobs import broker
from tests.study import Study, run_jobs


@pytest.fixture
def study(db):
    return Study()


@pytest.fixture
def shared_study(transactional_db, monkeypatch):
    """A study that other threads can see. Its jobs wait for `run_jobs`."""
    monkeypatch.setattr(broker, "wake", lambda job: True)
    return Study()


@pytest.fixture
def example(study):
    """The worked example in docs/methods.md."""
    study.add_logs("one", "unread")
    study.ann.label(5, 7, 8)
    study.bob.label(5, 6, 7, 8)
    study.cy.label(3, 5, 7, 8)
    run_jobs()
    return study
