import pytest

from attribution.formats import Limits, read_label_sheets
from attribution.labels import Annotation, Mark
from tests.attribution.formats.samples import Outcome, file, workbook, zipped

STEP_COUNTS = {"day/1": 9, "day/2": 9, "night/1": 9}
HEADER = "log,annotator,step,failure,category,reason,ideal_action,quote,decisive\n"
CLEAN = HEADER + (
    "day/1,ana,5,yes,Planning,No plan for the café,Plan,at once,yes\n"
    "day/1,ana,4,no,,,,,\n"
    "day/1,ana,3,yes,,=Wrong month,,,\n"
    "day/2,ben,,,,,,,\n"
)
ROWS = [
    [int(cell) if cell.isdigit() else cell or None for cell in line.split(",")]
    for line in CLEAN.splitlines()
]
PLAN = {"category": "Planning", "reason": "No plan for the café", "ideal_action": "Plan"}
MARKS = [Mark(step=3, reason="=Wrong month"), Mark(step=5, quote="at once", decisive=True, **PLAN)]
EXPECTED = [
    ("day/1", Annotation(annotator="ana", marks=MARKS)),
    ("day/2", Annotation(annotator="ben")),
]
SAME_SHEETS = {
    "clean": CLEAN,
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "UTF-16 tabs": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "title and blank rows": "Labels, June\n\n" + CLEAN.replace("\n", "\n,,\n"),
    "header case": CLEAN.replace(HEADER, HEADER.title().replace("_", " ")),
    "header again": CLEAN + HEADER,
    "spaces and quotes": CLEAN.replace(",ana,", ', "ana" ,'),
    "decimal steps": CLEAN.replace(",5,", ",5.0,").replace(",3,", ",3E+00,"),
    "other words": CLEAN.replace("yes", "TRUE").replace(",no,", ",0,"),
    "file names": CLEAN.replace("day/2", "2.json"),
    "xlsx": workbook(Labels=ROWS),
    "xlsx after a cover": workbook(Cover=[["June"]], Labels=[["Title"], [], *ROWS]),
    "xlsx of two sheets": workbook(Ana=ROWS[:4], Ben=[ROWS[0], ROWS[4]]),
    "xlsx in a zip": zipped({"labels.xlsx": workbook(Labels=ROWS)}),
}


def read(content, **options):
    return Outcome(read_label_sheets([file(content, "s.csv")], STEP_COUNTS, **options))


@pytest.mark.parametrize("form", SAME_SHEETS)
def test_an_ordinary_variation_gives_the_same_annotations(form):
    outcome = read(SAME_SHEETS[form])
    assert outcome.errors == []
    [sheet] = outcome.values
    assert [(entry.log, entry.annotation) for entry in sheet.entries] == EXPECTED


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ('"Two\r\nlines, ""quoted"""', 'Two\nlines, "quoted"'),
        ('"Schedule" was wrong', '"Schedule" was wrong'),
        ("'=1+1", "'=1+1"),
        ("茶\u00a0👩‍💻\u2028end", "茶\u00a0👩‍💻\u2028end"),
    ],
)
def test_a_reason_is_kept_as_written_and_rows_count_as_in_a_spreadsheet(cell, reason):
    [sheet] = read(f"log,annotator,step,reason\nday/1,ana,0,{cell}\nday/2,ana,,\n").values
    assert sheet.entries[0].annotation.marks[0].reason == reason
    assert [entry.place for entry in sheet.entries] == ["row 2", "row 3"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("day/7,cy,1", 'row 6, column log: there is no log "day/7"'),
        ("1,cy,1", 'row 6, column log: "1" could be "day/1", "night/1"'),
        ("day/1,,1", "row 6, column annotator: is empty"),
        (f"day/1,{'c' * 151},1", "row 6, column annotator: is longer than 150"),
        ("day/1,ANA.,1", 'row 6, column annotator: "ANA." is "ana" in row 2'),
        ("day/1,cy,9", 'row 6, column step: "day/1" has no step 9; its steps are 0 to 8'),
        ("day/1,cy,-1", 'row 6, column step: "day/1" has no step -1'),
        ("day/1,cy,1.5", 'row 6, column step: "1.5" is not a whole number'),
        ("day/1,cy,,yes", "row 6, column step: is empty, but"),
        ("day/1,cy,1,maybe", "row 6, column failure: must be yes, no or empty"),
        (f"day/1,cy,1,yes,{'c' * 201}", "row 6, column category: is longer than 200"),
        ("day/1,cy,1,no,,,,,yes", "row 6, column decisive:"),
        ("day/1,ana,3,yes,,Another reason", "row 6, column step: differs from row 4"),
        ("day/1,ana,3,no", "row 6, column step: differs from row 4"),
        ("day/2,ben,1,yes", "row 6, column step: row 5 has no step"),
        ("day/1,cy,1,yes,,a,b,c,no,spilled", "row 6: has more cells than the header"),
        ('day/1,cy,1,yes,,"open\nday/2,cy,1,yes,,"next"', "row 6, column 6: a quote"),
    ],
)
def test_one_bad_row_refuses_the_sheet_with_its_row_and_column(row, message):
    outcome = read(CLEAN + row)
    assert outcome.values == []
    [error] = outcome.errors
    assert error.startswith(f"s.csv: {message}")


def test_every_error_is_reported_at_once():
    assert len(read(CLEAN + "day/7,,x\nday/1,cy,99\n").errors) == 4


def test_a_long_text_is_refused_and_not_cut():
    [error] = read(CLEAN, limits=Limits(text_chars=15)).errors
    assert "row 2, column reason" in error
    assert "RASHOMON_MAX_TEXT_CHARS" in error


def test_repeated_warnings_are_said_once():
    rows = "day/1,ana,1,a\nday/1,ana,2,b\nday/1,ana,3,c\nday/1,ana,3,c\n"
    outcome = read("log,annotator,step,mood\n" + rows)
    assert len(outcome.values[0].entries[0].annotation.marks) == 3
    assert outcome.warnings == [
        's.csv: row 1: the column "mood" is not known and was left out',
        "s.csv: row 2 and 3 more: the mark has no reason",
        "s.csv: row 5: repeats an earlier row and counts once",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("log;who;step\nday/1;ana;1", 'the header has no column "annotator"'),
        ("log,annotator,step,Step\nday/1,ana,1,2", 'more than one column means "step"'),
        (HEADER, "has no rows below its header"),
        ("", "it is empty"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
        (zipped({"[Content_Types].xml": "x", "xl/workbook.xml": "x"}), "workbook is damaged"),
    ],
)
def test_a_file_that_is_no_usable_sheet_says_why(content, cause):
    [error] = read(content).errors
    assert cause in error


def test_a_bad_sheet_does_not_stop_another_and_a_readme_is_only_a_warning():
    files = [file(HEADER + "x,y,z", "bad.csv"), file("Hi", "README", False), file(CLEAN, "ok.csv")]
    outcome = Outcome(read_label_sheets(files, STEP_COUNTS))
    assert [sheet.file for sheet in outcome.values] == ["ok.csv"]
    assert all(error.startswith("bad.csv") for error in outcome.errors)
    assert outcome.warnings[0].startswith("README: skipped")
