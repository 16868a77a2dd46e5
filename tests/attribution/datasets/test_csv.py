import csv

import pandas
from hypothesis import given, settings
from hypothesis import strategies as st

from attribution.labels import Mark
from tests.attribution.datasets.gold import (
    AWKWARD,
    PLAIN,
    annotations,
    gold_log,
    import_labels,
    imported,
    write,
)
from tests.attribution.formats.samples import workbook


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def test_pandas_reads_a_row_for_each_mark_and_for_each_person_who_marked_nothing(tmp_path):
    path, _ = write("csv", tmp_path, PLAIN[:1])
    table = pandas.read_csv(path)
    columns = ["annotator", "step", "agent", "votes", "rank", "decisive", "revised_on_request"]
    assert table[columns].astype(object).fillna("").to_numpy().tolist() == [
        ["A1", 3, "Writer", 2, 1, False, True],
        ["A2", 3, "Writer", 2, 1, False, False],
        ["A1", 2, "Surfer", 1, 2, True, True],
        ["A10", "", "", "", "", "", ""],
    ]
    assert table["merged_reason"][0] == "A1 on 3\n\nA2 on 3"
    assert import_labels(path).warnings == []


def test_no_cell_is_a_formula_and_other_texts_are_untouched(tmp_path):
    rows = rows_of(write("csv", tmp_path)[0])
    cells = [cell for row in rows for cell in row.values()]
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@", "＝"))]
    reasons = [row["reason"] for row in rows if row["step"]][-len(AWKWARD) :]
    assert all(cell in (text, f"'{text}") for cell, text in zip(reasons, AWKWARD, strict=True))
    assert "two\r\nlines\rthree" in reasons


def test_a_sheet_that_a_spreadsheet_saved_again_gives_the_same_annotations(tmp_path):
    path, _ = write("csv", tmp_path)
    rows = rows_of(path)
    book = tmp_path / "out.xlsx"
    book.write_bytes(workbook(Labels=[list(rows[0]), *(list(row.values()) for row in rows)]))
    save(path, rows)
    assert imported(import_labels(path)) == imported(import_labels(book)) == annotations()


def test_an_edited_cell_wins_over_the_exact_text(tmp_path):
    logs = [gold_log("a", {"A1": [Mark(step=0, reason="=old", quote="- kept")]})]
    path, _ = write("csv", tmp_path, logs)
    save(path, [{**row, "reason": "new"} for row in rows_of(path)])
    [sheet] = import_labels(path, logs).values
    assert sheet.entries[0].annotation.marks == (Mark(step=0, reason="new", quote="- kept"),)


def test_a_damaged_exact_cell_is_refused(tmp_path):
    path, _ = write("csv", tmp_path, PLAIN[1:2])
    save(path, [{**rows_of(path)[0], "exact": '{"reason": "cut'}])
    [error] = import_labels(path).errors
    assert "row 2, column exact: is damaged" in error


TEXT = st.text(st.sampled_from("='-+@ \t\r\n\"\\,;|{}#a茶\u00a0\u2028\x1a\x0b\ufeff"), max_size=6)


@settings(deadline=None)
@given(name=TEXT.filter(str.strip), text=TEXT)
def test_any_text_comes_back_identical(tmp_path_factory, name, text):
    logs = [gold_log(name, {name: [Mark(step=1, reason=text, category=text)], "A2": []})]
    path, _ = write("csv", tmp_path_factory.getbasetemp(), logs)
    assert imported(import_labels(path, logs)) == annotations(logs)
