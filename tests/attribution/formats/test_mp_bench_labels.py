import pytest

from attribution.formats import read_label_sheets, read_logs
from attribution.labels import Annotation, Mark
from tests.attribution.formats.samples import Outcome, file, zipped

STEP_COUNTS = {"Hand-Crafted/7": 3, "Algorithm-Generated/7": 3, "Hand-Crafted/1": 3}
URL = "https://example.org/team/repo/tree/main/Who%26When/Hand%2DCrafted/7.json?plain=1"
FAILURE = {
    "step": "2",
    "fail_annotation": "1",
    "fail_category": "Planning Error ",
    "fail_reason": " Wrong month\r\n",
    "ideal_action": "Read June",
}
MARK = Mark(step=2, category="Planning Error", reason=" Wrong month\r\n", ideal_action="Read June")
FINE = {"step": "0", "fail_annotation": "0", "fail_reason": ""}
LABELS = {"log_source": URL, "annotation": [FINE, FAILURE]}
TURN = {"role": "Planner", "content": "Go."}
WHOLE = {
    "is_correct": None,
    "question": "When?",
    "ground_truth": "9:15",
    "history": [{**TURN, **FINE}, {**TURN, **FINE, "step": "1"}, {**TURN, **FAILURE}],
    "system_prompt": {},
}


def read(members, step_counts=STEP_COUNTS):
    files = [file(content, name, named=False) for name, content in members.items()]
    return Outcome(read_label_sheets(files, step_counts))


def test_many_files_give_one_sheet_with_the_annotator_from_the_folder():
    members = {"ana/manual/1.json": LABELS, "2/manual/1.json": {**LABELS, "annotation": []}}
    outcome = read({"labels.zip": zipped(members)})
    [sheet] = outcome.values
    assert (sheet.file, outcome.errors, outcome.warnings) == ("labels.zip", [], [])
    assert [(entry.log, entry.annotation, entry.place) for entry in sheet.entries] == [
        ("Hand-Crafted/7", Annotation(annotator="2"), "2/manual/1.json"),
        ("Hand-Crafted/7", Annotation(annotator="ana", marks=[MARK]), "ana/manual/1.json"),
    ]


@pytest.mark.parametrize(
    "members",
    [
        {"ana.zip": zipped({"automatic/1.json": LABELS})},
        {"ana/Hand-Crafted/1.json": LABELS},
        {"annotated/ana/pilot/1.json": LABELS},
        {
            "ana/manual/1.json": {
                **LABELS,
                "annotation": [{**FAILURE, "step": 2.0, "fail_annotation": True}] * 2,
            }
        },
    ],
)
def test_an_ordinary_variation_gives_the_same_annotation(members):
    [sheet] = read(members).values
    assert [entry.annotation for entry in sheet.entries] == [
        Annotation(annotator="ana", marks=[MARK])
    ]


@pytest.mark.parametrize("name", ["1.json", "manual/1.json", "labels/ana/1.json"])
def test_the_annotator_is_never_guessed(name):
    [error] = read({name: LABELS}).errors
    assert "do not say who the annotator is" in error


def test_the_second_layout_labels_the_logs_that_were_imported_from_it():
    name = "annotated/1/manual/1.json"
    [error] = read({name: WHOLE}).errors
    assert "import it as a log first" in error
    logs = Outcome(read_logs([file(WHOLE, name)]))
    assert (logs.ids, logs.warnings) == (["manual/1"], [])
    assert "Wrong month" not in logs.logs[0].model_dump_json()
    merged = {"question": "When?", "final_fail_annotations": {}}
    outcome = read({name: WHOLE, "annotated/unified_m/manual/1.json": merged}, {"manual/1": 3})
    assert outcome.errors == outcome.warnings == []
    assert outcome.values[0].entries[0].annotation == Annotation(annotator="1", marks=[MARK])
    assert "labels are of another log" in read({name: WHOLE}, {"manual/1": 4}).errors[0]


def with_failure(**changes):
    return {**LABELS, "annotation": [{**FAILURE, **changes}]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"log_source": "7", "annot', "cut short"),
        ("", "holds nothing"),
        ({}, '"annotation" must be a list'),
        ([LABELS, LABELS], "holds several JSON values"),
        ({"annotation": []}, '"log_source" is missing'),
        ({**LABELS, "log_source": "7.json"}, "could be"),
        ({**LABELS, "log_source": "https://example.org/Other/7.json"}, "there is no log"),
        (with_failure(step="3"), 'entry 1 of "annotation": "Hand-Crafted/7" has no step 3'),
        (with_failure(step="two"), '"step" must be a whole number'),
        (with_failure(fail_annotation="maybe"), 'must be "1" or "0"'),
        (with_failure(fail_annotation=None), '"fail_annotation" is missing'),
        (with_failure(fail_reason="x" * 20_001), "RASHOMON_MAX_TEXT_CHARS"),
        ({**LABELS, "annotation": [FAILURE, {**FINE, "step": 2}]}, "differs from an earlier"),
        ({**LABELS, "annotation": []}, "differs from ana/manual/1.json"),
        ({**WHOLE, "log_source": URL, "history": WHOLE["history"][::-1]}, '"step" says 2'),
    ],
)
def test_one_bad_file_is_an_error_that_names_it(content, cause):
    outcome = read({"ana/manual/1.json": LABELS, "ana/manual/2.json": content})
    [error] = outcome.errors
    assert error.startswith("ana/manual/2.json: ")
    assert cause in error
    assert [len(sheet.entries) for sheet in outcome.values] == [1]


def test_thousands_of_files_give_a_few_sheets_and_one_warning():
    outcome = read({f"p{n}/manual/1.json": with_failure(fail_reason="") for n in range(2001)})
    assert [len(sheet.entries) for sheet in outcome.values] == [2000, 1]
    assert outcome.warnings == ["p0/manual/1.json and 2,000 more: a mark has no reason"]
