"""Reads label sheets: annotations that were made elsewhere, one mark a row."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from attribution.formats.documents import Document
from attribution.formats.problems import Notes, Problem, Refusal, error, listed, quoted
from attribution.formats.sheet_columns import DERIVED, REQUIRED, Header, find_header, header_of
from attribution.formats.sheet_entries import Sheet, SheetEntry
from attribution.formats.sheet_rows import RowReader, Verdict
from attribution.formats.sources import Source
from attribution.formats.spelling import loose_name, plain_key
from attribution.formats.tables import SEPARATORS, Row, split_rows
from attribution.formats.workbooks import is_workbook, read_workbook
from attribution.labels import Annotation, Mark

_RULE = re.compile(r"[-=_:\s]*|```\w*")
_JSON_OBJECT = re.compile(r'[\s\[]*\{\s*"')


@dataclass(frozen=True)
class _Table:
    header: Header
    rows: Iterable[Row]
    title: str = ""

    def place(self, row: Row) -> str:
        return (
            f"sheet {quoted(self.title)}, row {row.number}" if self.title else f"row {row.number}"
        )


def read_tables(
    source: Source, document: Document, reader: RowReader
) -> Iterator[Sheet | Problem] | None:
    """One Sheet if the file has no error at all. None if it holds no table of labels."""
    is_zip = source.head.startswith(b"PK\x03\x04")
    tables = _workbook_tables(source, document) if is_zip else _text_tables(document)
    return _read_tables(tables, document, reader) if tables else None


def _read_tables(
    tables: list[_Table], document: Document, reader: RowReader
) -> Iterator[Sheet | Problem]:
    name = document.origin.name
    readings = _Readings(document.notes)
    refused = False
    for table in tables:
        for refusal in _read_table(table, reader, readings, document.notes):
            refused = True
            yield error(name, refusal.cause, refusal.place)
    yield from document.notes.warnings()
    if not refused:
        entries = readings.entries()
        yield Sheet(name, entries) if entries else error(name, "has no rows below its header")


def _workbook_tables(source: Source, document: Document) -> list[_Table]:
    with source.seekable() as stream:
        sheets = read_workbook(stream, document.limits) if is_workbook(stream) else {}
    headers = {title: find_header(rows) for title, rows in sheets.items() if rows}
    # Beside a sheet of labels, one with only some of the columns is a summary or a legend.
    any_whole = any(header and not header.missing for header in headers.values())
    tables = []
    for title, header in headers.items():
        if header and not (any_whole and header.missing):
            tables.append(_Table(header, sheets[title], title if len(headers) > 1 else ""))
        else:
            cause = f"skipped: it does not have all of the columns {listed(REQUIRED)}"
            document.notes.add(cause, f"sheet {quoted(title)}")
    return tables


def _text_tables(document: Document) -> list[_Table]:
    if _JSON_OBJECT.match(document.head):  # whose texts may well quote a sheet's header
        return []
    headers = {
        separator: header
        for separator in SEPARATORS
        if (header := find_header(_leading_rows(document.head, separator)))
    }
    if not headers or (document.is_json and all(h.missing for h in headers.values())):
        return []
    separator = min(headers, key=lambda separator: len(headers[separator].missing))
    lines, size = [], 0
    for line in document.lines():
        lines.append(line)
        size += len(line) + 1
        if size > document.limits.log_bytes:
            raise Refusal(f"is larger than {document.limits.describe('log_bytes')}; split it")
    return [_Table(headers[separator], split_rows("\n".join(lines), separator))]


def _leading_rows(head: str, separator: str) -> Iterator[Row]:
    with suppress(Refusal):
        yield from split_rows(head, separator)


def _read_table(
    table: _Table, reader: RowReader, readings: "_Readings", notes: Notes
) -> Iterator[Refusal]:
    header = table.header
    ticked, denied, bare = False, False, ""
    try:
        _check_header(table, notes)
        for row in table.rows:
            if row.number <= header.row.number or _says_nothing(row, header):
                continue
            place = table.place(row)
            if any(cell.strip() for cell in row.cells[len(header.columns) :]):
                cause = "has more cells than the header; a text with a separator needs quotes"
                yield Refusal(cause, place)
                continue
            cells = dict.fromkeys(filter(None, header.columns), "")
            for number, (column, cell) in enumerate(zip(header.columns, row.cells, strict=False)):
                if column:
                    cells[column] = cell
                elif cell.strip() and not header.row.cells[number].strip():
                    notes.add(f"column {number + 1} has no name and was left out")
            verdict = reader.read(cells, place, notes)
            yield from verdict if isinstance(verdict, list) else readings.add(verdict, place)
            if isinstance(verdict, Verdict) and not verdict.mark:
                denied = denied or verdict.step is not None
            elif isinstance(verdict, Verdict) and verdict.mark:
                ticked = ticked or verdict.ticked
                if not verdict.ticked and verdict.mark == Mark(step=verdict.mark.step):
                    bare = bare or place
        if ticked and bare and not denied:  # a row for every step, with only the failures ticked
            cause = "is empty while other rows say yes, which could mean either; write yes or no"
            yield Refusal(cause, f"{bare}, column failure")
    except Refusal as refusal:
        yield refusal


def _check_header(table: _Table, notes: Notes) -> None:
    header, place = table.header, table.place(table.header.row)
    if header.missing:
        raise Refusal(
            f"the header has no column {listed(header.missing)}; "
            f"it has {listed(header.row.cells, most=12)}",
            place,
        )
    for column, cell in zip(header.columns, header.row.cells, strict=True):
        if column and header.columns.count(column) > 1:
            raise Refusal(f"more than one column means {quoted(column)}", place)
        if not column and cell.strip() and plain_key(cell) not in DERIVED:
            notes.add(f"the column {quoted(cell.strip())} is not known and was left out", place)


def _says_nothing(row: Row, header: Header) -> bool:
    """An empty row, a rule, a Markdown fence, or the header again where sheets were joined."""
    return all(map(_RULE.fullmatch, row.cells)) or header_of(row).columns == header.columns


class _Readings:
    """Gathers rows into one annotation for each person and log."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._rows: dict[tuple[str, str], dict[int | None, tuple[Verdict, str]]] = {}
        self._spellings: dict[str, tuple[str, str]] = {}

    def add(self, verdict: Verdict, place: str) -> Iterator[Refusal]:
        person = verdict.annotator
        spelling, first_place = self._spellings.setdefault(loose_name(person), (person, place))
        if spelling != person:
            yield Refusal(
                f"{quoted(person)} is {quoted(spelling)} in {first_place}; "
                "spell one person's name one way",
                f"{place}, column annotator",
            )
            return
        rows = self._rows.setdefault((verdict.log, person), {})
        whose = f"{quoted(person)} on {quoted(verdict.log)}"
        if verdict.step in rows:
            earlier, earlier_place = rows[verdict.step]
            if earlier == verdict:
                self._notes.add("repeats an earlier row and counts once", place)
            else:
                cause = (
                    f"differs from {earlier_place}, which is also step {verdict.step} by {whose}"
                )
                yield Refusal(cause, f"{place}, column step")
            return
        rows[verdict.step] = verdict, place
        if None in rows and (verdict.mark or verdict.step is None):
            marked = next((at for other, at in rows.values() if other.mark), None)
            if marked:
                yield Refusal(
                    f"{rows[None][1]} has no step, which means that nothing was found by {whose}, "
                    f"but {marked} marks a step",
                    f"{place}, column step",
                )

    def entries(self) -> tuple[SheetEntry, ...]:
        entries = []
        for (log, annotator), rows in self._rows.items():
            marks = [verdict.mark for verdict, _ in rows.values() if verdict.mark]
            marks.sort(key=lambda mark: mark.step)
            _, first_place = next(iter(rows.values()))
            annotation = Annotation(annotator=annotator, marks=tuple(marks))
            entries.append(SheetEntry(log, annotation, first_place))
        return tuple(entries)
