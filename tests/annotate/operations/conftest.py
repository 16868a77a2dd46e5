import pytest

from tests.failing import site_admin


@pytest.fixture
def root(study):
    return site_admin(study)
