import uuid

import pytest

from tests.buckets import Seaweed


@pytest.fixture(scope="session")
def seaweed():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        with Seaweed() as server:
            yield server


@pytest.fixture
def folder():
    return uuid.uuid4().hex
