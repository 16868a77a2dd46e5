import json

import pytest

from attribution.formats.limits import Limits
from attribution.formats.problems import Notes, Refusal
from attribution.formats.records import read_records

ITEMS = [{"id": number, "text": "x" * 300} for number in range(40)]
EXPORT = {"version": 2, "eval": {"task": "t"}, "samples": ITEMS, "after": [{"a": 1}]}


def read(text, most=1000, chunk=100):
    chunks = (text[start : start + chunk] for start in range(0, len(text), chunk))
    records = read_records(text[:2000], chunks, Limits(log_bytes=most), Notes("a"))
    return [each.cause if isinstance(each, Refusal) else each.value for each in records]


@pytest.mark.parametrize("chunk", [7, 100, 10**6])
@pytest.mark.parametrize("indent", [None, 2])
def test_an_export_over_the_limit_of_one_log_comes_item_by_item(indent, chunk):
    found = read(json.dumps(EXPORT, indent=indent) + '\n{"next": 1}', chunk=chunk)
    expected = [{"version": 2, "eval": {"task": "t"}, "samples": [item]} for item in ITEMS]
    assert found == [*expected, {"next": 1}]


def test_within_the_limit_it_comes_whole():
    assert read(json.dumps(EXPORT), most=10**6) == [EXPORT]


@pytest.mark.parametrize("cut", [1, 5, 25, 200])
def test_one_that_is_cut_short_says_so(cut):
    assert "cut short" in read(json.dumps(EXPORT)[:-cut])[-1]


def test_a_large_log_that_only_mentions_such_a_key_is_still_refused():
    [cause] = read(json.dumps({"metadata": {"data": [1]}, "a": "x" * 600, "b": "x" * 600}))[:1]
    assert "RASHOMON_MAX_LOG_BYTES" in cause
