"""What one row of a label sheet says."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from attribution.formats.exact_cells import SPREADSHEET_ERROR, read_exact, tidy_cell
from attribution.formats.limits import Limits
from attribution.formats.names import LogNames
from attribution.formats.problems import Notes, Refusal, quoted
from attribution.formats.sheet_entries import ANNOTATOR_LENGTH, TEXTS
from attribution.formats.spelling import plain_key, tidy_name, whole_number, yes_or_no
from attribution.labels import Mark
from attribution.logs import NAME_LENGTH

_VERDICTS = {"fail": True, "failure": True, "no_failure": False, "ok": False}


@dataclass(frozen=True)
class Verdict:
    """A mark, a step that is no failure, or with no step a log in which nothing was found."""

    log: str
    annotator: str
    step: int | None
    mark: Mark | None
    ticked: bool = field(default=False, compare=False)
    """Whether the row itself says that the step is a failure."""


class RowReader:
    def __init__(self, step_counts: Mapping[str, int], names: LogNames, limits: Limits) -> None:
        self._step_counts = step_counts
        self._names = names
        self._limits = limits

    def read(self, cells: Mapping[str, str], place: str, notes: Notes) -> Verdict | list[Refusal]:
        """The row's verdict, or everything that is wrong with it."""
        row = _Cells(cells, place)
        log = self._log(row)
        annotator = row.name("annotator", ANNOTATOR_LENGTH)
        if not annotator.strip():
            row.refuse("annotator", "is empty")
        step = self._step(row, log)
        category = row.name("category", NAME_LENGTH)
        texts = {column: self._text(row, column) for column in TEXTS}
        failure, decisive = row.answer("failure", _VERDICTS), row.answer("decisive", {})
        if not row["step"] and (failure or decisive):
            row.refuse("step", "is empty, but the row says that there is a failure")
        elif failure is False and decisive:
            row.refuse("decisive", "a step that is no failure cannot be decisive")
        if row.refusals or log is None:
            return row.refusals

        if step is None or failure is False:
            if category or any(texts.values()):
                notes.add("the row marks no step, so its texts and category are not kept", place)
            return Verdict(log, annotator, step, None)
        if "failure" in cells and failure is None:
            notes.add('"failure" is empty, so the row counts as a mark', place)
        if not texts["reason"]:
            notes.add("the mark has no reason", place)
        mark = Mark(step=step, category=category, decisive=bool(decisive), **texts)
        return Verdict(log, annotator, step, mark, ticked=bool(failure))

    def _log(self, row: "_Cells") -> str | None:
        name = row["log"]
        if not name:
            row.refuse("log", "is empty")
            return None
        if name not in self._step_counts and re.fullmatch(r"[0-9]+\.0", name):
            name = name.removesuffix(".0")
        try:
            return self._names.resolve(name)
        except ValueError as failure:
            row.refuse("log", str(failure))
            return None

    def _step(self, row: "_Cells", log: str | None) -> int | None:
        written = row["step"].strip()
        step = whole_number(written)
        if written and step is None:
            row.refuse(
                "step",
                f"{quoted(written)} is not a whole number; give one step a row, "
                "or leave it empty if nothing was found",
            )
        elif step is not None and log is not None and not 0 <= step < self._step_counts[log]:
            last = self._step_counts[log] - 1
            row.refuse("step", f"{quoted(log)} has no step {step}; its steps are 0 to {last}")
        return step

    def _text(self, row: "_Cells", column: str) -> str:
        text = row[column]
        if len(text) > self._limits.text_chars:
            limit = self._limits.describe("text_chars")
            row.refuse(column, f"has {len(text):,} characters, more than {limit}")
        return text


class _Cells:
    """A row's cells by column, gathering what is wrong with them."""

    def __init__(self, cells: Mapping[str, str], place: str) -> None:
        self._cells = cells
        self._place = place
        self.refusals: list[Refusal] = []
        self._exact: dict[str, str] = {}
        try:
            self._exact = read_exact(cells)
        except Refusal as refusal:
            self.refuse("exact", refusal.cause)

    def __getitem__(self, column: str) -> str:
        return self._exact.get(column, tidy_cell(self._cells.get(column, "")))

    def refuse(self, column: str, cause: str) -> None:
        self.refusals.append(Refusal(cause, f"{self._place}, column {column}"))

    def name(self, column: str, longest: int) -> str:
        name = self._exact.get(column, tidy_name(self[column]))
        if len(name) > longest:
            self.refuse(column, f"is longer than {longest} characters")
        elif column not in self._exact and SPREADSHEET_ERROR.fullmatch(name):
            self.refuse(column, f"holds the spreadsheet error {name}")
        return name

    def answer(self, column: str, other_words: Mapping[str, bool]) -> bool | None:
        word = self[column]
        answer = other_words.get(plain_key(word), yes_or_no(word))
        if word and answer is None:
            self.refuse(column, f"must be yes, no or empty, not {quoted(word)}")
        return answer
