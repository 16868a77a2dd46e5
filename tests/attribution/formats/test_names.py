import pytest

from attribution.formats import AmbiguousLog, LogNames, UnknownLog, distinct_id
from tests.attribution.formats.samples import log_fields, read

NAMES = LogNames(["day/1", "day/2", "night/1", "3", "day/3", "day/4", "day/4~0123abcd", "v1.5"])


@pytest.mark.parametrize(
    ("name", "log_id"),
    [
        ("day/1", "day/1"),
        ("day/1.json", "day/1"),
        ("C:\\data\\Night\\1.JSON", "night/1"),
        ("2", "day/2"),
        (" 2.json ", "day/2"),
        ("3", "3"),
        ("day/4", "day/4"),
        ("v1.5.json", "v1.5"),
    ],
)
def test_a_log_is_found_by_id_path_file_name_or_stem(name, log_id):
    assert NAMES.resolve(name) == log_id


@pytest.mark.parametrize(
    ("name", "candidates"),
    [("1.json", '"day/1", "night/1"'), ("3.json", '"3", "day/3"'), ("4.json", "day/4~0123abcd")],
)
def test_an_ambiguous_name_lists_its_candidates(name, candidates):
    with pytest.raises(AmbiguousLog, match=candidates):
        NAMES.resolve(name)


def test_a_name_in_another_folder_is_never_taken_for_its_namesake():
    with pytest.raises(UnknownLog, match=r'no log "night/2".*"day/2"'):
        NAMES.resolve("night/2")


def test_a_distinct_id_depends_on_the_content_and_fits():
    first, second = (read(log_fields(id="x" * 200, task=task)).logs[0] for task in "ab")
    assert distinct_id(first) != distinct_id(second)
    assert len(distinct_id(first)) == 200
