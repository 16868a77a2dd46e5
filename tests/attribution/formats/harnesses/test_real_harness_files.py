import pytest

from tests.attribution.formats.real_logs import check_real, expectations
from tests.real_data import needs_real_data


@needs_real_data
@pytest.mark.parametrize("folder", ["swe_agent/", "atif/", "traceelephant/"])
def test_real_files_keep_what_is_known_of_them(folder):
    expected = expectations(folder)
    assert expected
    for name, facts in expected.items():
        check_real(name, facts)
