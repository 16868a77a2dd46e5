"""Whatever a file holds, a reader gives values or problems and never raises."""

import copy
import gzip
import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from attribution.formats import (
    Problem,
    dump_line,
    read_gold,
    read_label_sheets,
    read_logs,
    read_predictions,
)
from tests.attribution.formats.samples import (
    as_bytes,
    benchmark_fields,
    file,
    lines,
    log_fields,
    read,
    tarred,
    workbook,
    zipped,
)

quick = settings(
    max_examples=200,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

STEP = {"agent": "A", "content": "x", "kind": "state", "duration": 1, "parent": None, "time": None}
FULL = log_fields(
    id="a",
    version=1,
    metadata={"seed": 1},
    agents=[{"name": "A"}],
    references=[{"step": 0}],
    steps=[{**STEP, "tool_calls": [{"name": "add", "arguments": {}, "result": ""}]}],
)
ENTRY = {
    "step": 0,
    "agent": "A",
    "votes": 1,
    "consensus": 1,
    "rank": 1,
    "merge": {"method": "model"},
}
OBJECTS = [
    FULL,
    {**FULL, "annotators": ["A1"], "gold": [{**ENTRY, "perspectives": [{"annotator": "A1"}]}]},
    benchmark_fields(system_prompt={"Surfer": "Browse."}, labels="x", level=1),
    {"log": "a", "sample": 0, "steps": [{"step": 1, "agent": "A", "confidence": 0.5}]},
]
SEEDS = [
    lines(*OBJECTS).encode(),
    lines(*OBJECTS).encode("utf-16"),
    as_bytes(OBJECTS),
    zipped({"a/1.json": FULL, "b.zip": zipped({"2.json": FULL})}),
    tarred({"a/1.json": FULL, "é" * 80: FULL})[:4608],
    gzip.compress(tarred({"a/1.json": FULL}), mtime=0),
    workbook(Labels=[["log", "annotator", "step"], ["a", "ana", 0]]),
    b'log,annotator,step,failure,reason\na,ana,0,yes,"Why, then"\na,ben,,,\n',
    b"Prediction for 1.json:\n**Agent Name:** A\nStep Number: 4\nReason for Mistake: x\n",
]

json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(st.characters(), max_size=5)
    | st.sampled_from(["\ud800", "\x00", "9" * 30, "x" * 300, "nan", "(->)"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@st.composite
def damaged_files(draw):
    content = bytearray(draw(st.sampled_from(SEEDS)))
    chance = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 3))):
        at, patch = chance.randrange(len(content) + 1), draw(st.binary(max_size=4))
        content[at : at + chance.choice([0, len(patch), len(patch), 10**6])] = patch
    return bytes(content)


@st.composite
def objects_with_one_odd_value(draw):
    whole = copy.deepcopy(draw(st.sampled_from(OBJECTS)))
    holder, key = draw(st.sampled_from(list(slots(whole))))
    holder[key] = draw(json_values)
    return json.dumps(whole).encode()


def slots(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from slots(holder[key])


def check_every_reader(content, name):
    given_file = file(content, name)
    for reader in (
        read_logs([given_file]),
        read_logs([given_file], format="who-and-when"),
        read_gold([given_file]),
        read_label_sheets([given_file], {"a": 2}),
        read_predictions(given_file),
    ):
        items = list(reader)
        assert any(not isinstance(item, Problem) or item.severity == "error" for item in items)
        assert all(b"\0" not in str(item).encode() for item in items)
    for log in read(content, name).logs:
        assert [again.content_hash() for again in read(dump_line(log)).logs] == [log.content_hash()]


@quick
@given(st.binary() | damaged_files(), st.sampled_from(["a.json", "a"]))
def test_any_bytes_give_values_or_an_error(content, name):
    check_every_reader(content, name)


@quick
@given(objects_with_one_odd_value())
def test_any_value_in_any_field_gives_values_or_an_error(content):
    check_every_reader(content, "a.json")
