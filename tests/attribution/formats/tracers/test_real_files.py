import pytest

from tests.attribution.formats.real_logs import check_real, expectations, read_real
from tests.real_data import needs_real_data

pytestmark = needs_real_data


@pytest.mark.parametrize("folder", ["langfuse", "langsmith", "inspect_ai"])
def test_real_files_keep_what_is_expected(folder):
    expected = expectations(folder)
    assert expected
    for name, facts in expected.items():
        check_real(name, facts)
        assert read_real(name).warnings == []


def test_a_real_event_file_repeats_no_history():
    (log,) = read_real("langsmith/trace_genres_revenue.jsonl").logs
    kinds = ["message", *["tool_call", "tool_result"] * 3, "message"]
    assert [step.kind for step in log.steps] == kinds
