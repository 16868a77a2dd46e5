"""Bytes to text, in whatever encoding a person's tools chose."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from attribution.formats.limits import Limits
from attribution.formats.problems import Notes, Refusal
from attribution.formats.sources import Source
from attribution.formats.text import has_surrogates

REPLACED = "NUL characters or lone surrogates were replaced with U+FFFD"

# Looking further than this for the end of a refused line would make the refusal slow.
_MOST_CHARS_SKIPPED = 2**28
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY_KINDS = {
    (b"%PDF-",): "a PDF file",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"): "an image",
    (b"PK\x03\x04",): "an office document",
    (b"\xd0\xcf\x11\xe0",): "an old or password-protected Office file",
    (b"PAR1",): "a Parquet file",
    (b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd"): (
        "an archive that is not zip, tar or gzip"
    ),
}
_CONTROL_BYTES = bytes([*range(0x09), *range(0x0E, 0x1B)])
_UNDECODED = re.compile("[\udc80-\udcff]")


def binary_kind(head: bytes) -> str | None:
    """What a file that is no text seems to be."""
    for signatures, kind in _BINARY_KINDS.items():
        if head.startswith(signatures):
            return kind
    if not any(byte in head for byte in _CONTROL_BYTES):  # far quicker than counting them
        return None
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    if controls > 4 + len(head) / 20 and not _wide_encoding(head):
        return "binary data"
    return None


def preview(head: bytes) -> str:
    """The beginning of a file as text, good enough to recognise a format by."""
    text = head.decode(_wide_encoding(head) or "utf-8", "replace").lstrip("\ufeff")
    return _with_newlines(text)


def decode(source: Source, notes: Notes) -> Iterator[str]:
    """The file's text in chunks, with no byte-order mark and with \\n for every line end."""
    wide = _wide_encoding(source.head)
    chunks = _decode_wide(source, wide, notes) if wide else _decode_narrow(source, notes)
    held, first = "", True
    for chunk in chunks:
        text = held + (chunk.lstrip("\ufeff") if first else chunk)
        first = False
        held = "\r" if text.endswith("\r") else ""  # its \n may begin the next chunk
        yield _with_newlines(text.removesuffix("\r"))
    yield _with_newlines(held)


def split_lines(chunks: Iterable[str], limits: Limits) -> Iterator[str | Refusal]:
    """Lines without their ends, and a Refusal in place of each that is too long to hold."""
    too_long = f"is larger than {limits.describe('log_bytes')}"
    parts: list[str] = []
    length, number = 0, 1
    for chunk in chain(chunks, ["\n"]):
        *endings, rest = chunk.split("\n")
        for ending in endings:
            fits = length + len(ending) <= limits.log_bytes
            yield "".join([*parts, ending]) if fits else Refusal(too_long, f"line {number}")
            parts, length, number = [], 0, number + 1
        parts.append(rest)
        length += len(rest)
        if length > limits.log_bytes:
            parts.clear()
        if length > limits.log_bytes + _MOST_CHARS_SKIPPED:
            raise Refusal(f"{too_long}; the rest was not read", f"line {number}")


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows by the zero in every other byte of its ASCII.
    if re.match(rb"([\t\n\r -~]\x00){4}", head):
        return "utf-16-le"
    if re.match(rb"(\x00[\t\n\r -~]){4}", head):
        return "utf-16-be"
    return None


def _decoded(source: Source, encoding: str, errors: str) -> Iterator[str]:
    return codecs.iterdecode(source.chunks(), encoding, errors)


def _decode_wide(source: Source, encoding: str, notes: Notes) -> Iterator[str]:
    for text in _decoded(source, encoding, "replace"):
        if "\ufffd" in text:
            notes.add("the text holds U+FFFD, which stands for characters that could not be read")
        yield text


def _decode_narrow(source: Source, notes: Notes) -> Iterator[str]:
    valid = invalid = 0
    for text in _decoded(source, "utf-8", "surrogateescape"):
        if text.isascii():
            yield text
            continue
        undecoded = len(_UNDECODED.findall(text)) if has_surrogates(text) else 0
        valid += len(text) - len(text.encode("ascii", "ignore")) - undecoded
        invalid += undecoded
        if not undecoded:
            yield text
        elif valid >= invalid or source.head.startswith(codecs.BOM_UTF8):
            notes.add("bytes that are not valid UTF-8 were replaced with U+FFFD")
            yield _UNDECODED.sub("\ufffd", text)
        else:
            yield _as_windows_1252(text.encode("utf-8", "surrogateescape"), notes)


def _as_windows_1252(raw: bytes, notes: Notes) -> str:
    # Western text has an accent here and there. Whole words of such bytes are another script.
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", raw)]
    if sum(length for length in runs if length > 4) > sum(runs) / 2:
        raise Refusal("the text is not UTF-8, UTF-16 or Windows-1252; save the file as UTF-8")
    notes.add("the text is not UTF-8, so it was read as Windows-1252")
    return raw.decode("cp1252", "replace")
