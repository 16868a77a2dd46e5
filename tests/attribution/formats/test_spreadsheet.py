import csv
import io

import pytest

from attribution.formats.spreadsheet import csv_lines


def read_back(*cells):
    text = b"".join(csv_lines(["column"], [cells])).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline="")))[1]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", "  =1", "＝1"])
def test_text_that_looks_like_a_formula_stays_text(text):
    assert read_back(text) == [f"'{text}"]


def test_other_cells_come_back_as_they_were():
    texts = ["a = b", 'She said "no", twice', "two\nlines", "Zoë 李", ""]
    assert read_back(*texts, -1, 2.5, None) == [*texts, "-1", "2.5", ""]


def test_the_file_tells_excel_that_it_is_utf_8():
    assert b"".join(csv_lines(["é"], [["\ud800"]])) == '\ufeff"é"\r\n"\ufffd"\r\n'.encode()
