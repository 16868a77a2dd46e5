import json

import pytest

from attribution.formats import Limits, dump_line, read_label_sheets
from attribution.labels import Annotation, Mark, Reading
from attribution.logs import Step
from tests.attribution.datasets.gold import PLAIN, gold_log
from tests.attribution.formats.samples import Outcome, file, lines, log_fields

STEP_COUNTS = {log.id: 4 for log in PLAIN}
FIRST, SECOND, _ = (json.loads(dump_line(log)) for log in PLAIN)
STEP = FIRST["gold"][1]
VIEW = STEP["perspectives"][0]


def read(content, step_counts=STEP_COUNTS, **options):
    return Outcome(read_label_sheets([file(content, "g.jsonl")], step_counts, **options))


def test_each_annotator_gets_an_annotation_with_their_reading():
    [sheet] = read(lines({**FIRST, "id": "hand-crafted/46.json"})).values
    decisive = Mark(step=2, reason="Wrong page", category="Tool", decisive=True)
    assert [(entry.annotation, entry.reading) for entry in sheet.entries] == [
        (
            Annotation(annotator="A1", marks=[decisive, Mark(step=3, reason="A1 on 3")]),
            Reading(annotator="A1", guidelines_version=2, revised_on_request=True),
        ),
        (
            Annotation(annotator="A2", marks=[Mark(step=3, reason="A2 on 3")]),
            Reading(annotator="A2"),
        ),
        (Annotation(annotator="A10"), None),
    ]
    assert sheet.gold == (PLAIN[0],)


@pytest.mark.parametrize(("logs", "characters", "most"), [(501, 1, 500), (4, 2**22, 3)])
def test_a_long_file_comes_in_bounded_sheets(logs, characters, most):
    steps = [Step(agent="Planner", content="x" * characters)]
    gold = [gold_log(str(number), {"A1": [0]}, steps=steps) for number in range(logs)]
    sheets = read(b"".join(map(dump_line, gold)), {log.id: 1 for log in gold}).values
    assert [log for sheet in sheets for log in sheet.gold] == gold
    assert len(sheets) == 2
    assert max(len(sheet.entries) for sheet in sheets) <= most


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"id": "other"}, 'there is no log "other"'),
        ({"steps": FIRST["steps"] * 2}, 'this log has 8 steps and "Hand-Crafted/46" has 4'),
        ({"gold": None}, '"gold" is missing'),
        ({"annotators": ["A1", "A1", "A2"]}, "names someone twice"),
        ({"annotators": ["A1", "A2", " "]}, "name is empty"),
        ({"annotators": ["A2", "A3"]}, '"A1" marks step 3 but is not in "annotators"'),
        ({"gold": [{**STEP, "perspectives": []}]}, '"votes": 1, but 0 in "perspectives"'),
        ({"gold": [{**STEP, "votes": 2, "perspectives": [VIEW, VIEW]}]}, "marks step 2 twice"),
        ({"gold": [{**STEP, "perspectives": [{**VIEW, "quote": "x" * 21}]}]}, "TEXT_CHARS"),
        ({**SECOND, "gold": []}, "differs from line 1"),
    ],
)
def test_a_bad_line_is_an_error_and_stops_no_other(changes, cause):
    outcome = read(lines(SECOND, {**FIRST, **changes}), limits=Limits(text_chars=20))
    [error] = outcome.errors
    assert error.startswith("g.jsonl: line 2: ")
    assert cause in error
    assert [sheet.gold for sheet in outcome.values] == [(PLAIN[1],)]


def test_a_repeated_line_counts_once():
    outcome = read(lines(FIRST, FIRST))
    assert [len(sheet.entries) for sheet in outcome.values] == [3]
    assert outcome.warnings == ["g.jsonl: line 2: repeats an earlier line and counts once"]


def test_a_log_that_quotes_a_sheets_header_is_still_gold():
    [sheet] = read(lines({**FIRST, "task": "x,log,annotator,step,y"})).values
    assert len(sheet.entries) == 3


def test_logs_without_gold_are_no_labels():
    [error] = read(lines(log_fields())).errors
    assert "not a label sheet" in error
