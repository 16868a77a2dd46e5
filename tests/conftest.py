import pytest

from tests.installation import Installation


@pytest.fixture
def installation(tmp_path):
    with Installation(tmp_path) as installation:
        yield installation
