"""Damages a sample of every layout at random. FUZZ_ROUNDS=20000 makes it thorough."""

import copy
import json
import os
import random

import pytest

from attribution.formats import dump_line, log_formats, read_logs
from attribution.formats.reading import READER_FAULT
from tests.attribution.formats.conversations.samples import SAMPLES as CONVERSATIONS
from tests.attribution.formats.harnesses.samples import SAMPLES as HARNESSES
from tests.attribution.formats.samples import Outcome, file, read
from tests.attribution.formats.spans.samples import SAMPLES as SPANS
from tests.attribution.formats.tracers.samples import SAMPLES as TRACERS

SAMPLES = CONVERSATIONS | HARNESSES | SPANS | TRACERS
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))
COMPANIONS = {name for each in log_formats().values() for name in each.companions}
LOGS = [name for name in SAMPLES if name.rpartition("/")[2] not in COMPANIONS]
ODD = [
    *(None, True, 0, -1, 1.5, 1e308, 2**63, 10**30, float("nan"), "", " ", "x" * 300, "-1", "²"),
    *("\ud800", "\x00", '"\\u0000"', '{"a": NaN}', '["\\ud800"]', "[" * 3000, "(" * 3000),
    *("9999-12-31T23:59:59-23:59", "0001-01-01T00:00:00+23:59", "9" * 5000),
    *([], {}, [[]], [None], [{}], {"": {}}, ["a", 1]),
]


def slots(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from slots(holder[key])


def parsed(text):
    """The values of JSON Lines, or None."""
    try:
        return [json.loads(line) for line in text.split("\n") if line.strip()] or None
    except (ValueError, RecursionError):
        return None


def damaged(value, chance):
    if isinstance(value, str) and chance.random() < 0.8 and (values := parsed(value)):
        return "\n".join(json.dumps(each) for each in damaged(values, chance))
    if isinstance(value, str | bytes):
        at, other = chance.randrange(len(value) + 1), chance.randrange(len(value) + 1)
        patch = value[other : other + chance.choice([0, 1, 40])]
        return value[:at] + patch + value[at + chance.choice([0, 1, 40, 10**6]) :]
    value = copy.deepcopy(value)
    for _ in range(chance.choice([1, 1, 3])):
        if not (places := list(slots(value))):
            break
        (holder, key), (donor, other) = chance.choice(places), chance.choice(places)
        how = chance.random()
        if how < 0.15:
            del holder[key]
        elif how < 0.35:
            holder[key] = copy.deepcopy(donor[other])
        elif how < 0.5 and isinstance(holder[key], str):
            holder[key] = damaged(holder[key], chance)
        else:
            holder[key] = copy.deepcopy(chance.choice(ODD))
    return value


def as_file(name, content):
    if isinstance(content, str):
        content = content.encode("utf-8", "surrogatepass")
    return file(content if isinstance(content, bytes) else json.dumps(content), name)


def with_companions(name):
    folder = name.rpartition("/")[0]
    beside = [each for each in SAMPLES if each not in LOGS and each.rpartition("/")[0] == folder]
    return {each: SAMPLES[each] for each in (name, *beside)}


def check(files, **options):
    outcome = Outcome(read_logs([as_file(*each) for each in files.items()], **options))
    assert outcome.logs or outcome.errors
    assert [error for error in outcome.errors if READER_FAULT in error] == [], files
    for log in outcome.logs:
        assert [again.content_hash() for again in read(dump_line(log)).logs] == [log.content_hash()]


def test_every_format_has_a_sample_that_reads_cleanly():
    found = set()
    for name in LOGS:
        items = list(read_logs([as_file(*each) for each in with_companions(name).items()]))
        assert Outcome(items).errors == [], name
        found |= {item.format for item in items if hasattr(item, "format")}
    assert found == log_formats().keys() - {"rashomon", "who-and-when"}


@pytest.mark.parametrize("name", LOGS)
def test_a_damaged_sample_gives_logs_or_a_clear_error(name):
    chance = random.Random(name)
    for _ in range(ROUNDS):
        files = with_companions(name)
        victim = chance.choice([name, *files])
        check(files | {victim: damaged(files[victim], chance)})


@pytest.mark.parametrize("format", log_formats())
def test_so_does_any_file_that_is_forced_into_a_format(format):
    for name in LOGS:
        check(with_companions(name), format=format)
    for content in (b"", b"\xff\x00\x01", "Hello", "[]", "[1]", "{}", "[[1], null]"):
        check({"a.json": content}, format=format)
