"""Reads annotations that were made elsewhere, from files of any known format."""

from collections.abc import Iterator, Mapping, Sequence

from attribution.formats.documents import Document
from attribution.formats.files import InputFile
from attribution.formats.gold_labels import GoldLabels, is_gold
from attribution.formats.inputs import read_inputs
from attribution.formats.limits import DEFAULT_LIMITS, Limits
from attribution.formats.mp_bench_labels import BenchLabels, is_derived_file, is_label_file
from attribution.formats.names import LogNames
from attribution.formats.problems import Problem, Refusal, error, listed
from attribution.formats.sheet_columns import REQUIRED
from attribution.formats.sheet_entries import Sheet, SheetEntry
from attribution.formats.sheet_rows import RowReader
from attribution.formats.sheets import read_tables
from attribution.formats.sources import Source


def read_label_sheets(
    files: Sequence[InputFile], step_counts: Mapping[str, int], *, limits: Limits = DEFAULT_LIMITS
) -> Iterator[Sheet | Problem]:
    """The labels in sheets, gold lines and MP-Bench's files. `step_counts` names the known logs.

    A table gives one Sheet, a long gold file several, and many of MP-Bench's files share one.
    """
    names = LogNames(step_counts)
    rows = RowReader(step_counts, names, limits)
    gold, bench = GoldLabels(step_counts, names), BenchLabels(step_counts, names)

    def read(source: Source) -> Iterator[Sheet | SheetEntry | Problem]:
        document = Document(source, limits)
        if tables := read_tables(source, document, rows):
            yield from tables
        elif is_gold(document):
            yield from gold.read(document)
        elif is_derived_file(document):
            return
        elif is_label_file(document):
            yield from bench.read(document)
        else:
            yield _unrecognised(document)

    item: Sheet | SheetEntry | Problem
    for item in read_inputs(files, read, wanted="labels", limits=limits):
        yield from bench.gather(item) if isinstance(item, SheetEntry) else [item]
    yield from bench.finish()


def _unrecognised(document: Document) -> Problem:
    for record in document.sample if document.named_as_json else ():
        if isinstance(record, Refusal):
            return error(document.origin.name, record.cause, record.place)
    return document.origin.unrelated(
        f"not a label sheet, which is CSV, TSV or xlsx with the columns {listed(REQUIRED)}, "
        f"nor a gold export or MP-Bench's labels: {document.appearance()}"
    )
