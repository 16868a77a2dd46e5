"""Reading logs, labels and predictions from files, and writing them in our format."""

from attribution.formats.documents import Document
from attribution.formats.duplicates import without_duplicates
from attribution.formats.files import InputFile, list_files
from attribution.formats.label_reading import read_label_sheets
from attribution.formats.limits import Limits
from attribution.formats.log_format import Draft, LogFormat, ReadLog
from attribution.formats.names import AmbiguousLog, LogNames, UnknownLog, distinct_id
from attribution.formats.predictions import read_predictions
from attribution.formats.problems import Problem, Refusal
from attribution.formats.reading import read_gold, read_logs
from attribution.formats.registry import log_formats
from attribution.formats.sheet_entries import Sheet, SheetEntry
from attribution.formats.text import clean_text
from attribution.formats.writing import dump_line

__all__ = [
    "AmbiguousLog",
    "Document",
    "Draft",
    "InputFile",
    "Limits",
    "LogFormat",
    "LogNames",
    "Problem",
    "ReadLog",
    "Refusal",
    "Sheet",
    "SheetEntry",
    "UnknownLog",
    "clean_text",
    "distinct_id",
    "dump_line",
    "list_files",
    "log_formats",
    "read_gold",
    "read_label_sheets",
    "read_logs",
    "read_predictions",
    "without_duplicates",
]
