import signal

import pytest

from tests.installation import Installation


@pytest.fixture
def installation(tmp_path):
    with Installation(tmp_path) as installation:
        yield installation


# A shell makes its background jobs ignore Ctrl+C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
