"""One installation of each kind serves all these tests, since starting one takes longest."""

from contextlib import contextmanager

import pytest

from tests.faults import replies
from tests.faults.crowd import Crowd
from tests.faults.rig import Site
from tests.services import Postgres, Redis


@pytest.fixture(scope="package")
def team(tmp_path_factory):
    with (
        Postgres() as postgres,
        Redis() as redis,
        Site(tmp_path_factory.mktemp("team"), postgres, redis) as site,
    ):
        yield site.open()


@pytest.fixture
def crowd(team):
    with _at_work(team) as crowd:
        yield crowd


@pytest.fixture
def embedded_crowd(tmp_path):
    with Site(tmp_path) as site, _at_work(site.open()) as crowd:
        yield crowd


@contextmanager
def _at_work(site):
    site.revive()
    site.model.default = replies.answer
    site.model.requests.clear()
    site.earlier_failures = set(site.jobs("failed"))
    crowd = Crowd(site)
    try:
        crowd.goes_on()
        yield crowd
    finally:
        crowd.dismiss()
        for name in site.processes:  # pytest shows this if the test has failed
            print(f"The {name} said:\n{site.said(name)[-5000:]}")
