"""Reads what Python printed of an object, such as `Reply(text='hi')`. Nothing is ever run."""

import re
import sys
from typing import Any

from attribution.formats.text import clean_text

_TOKEN = re.compile(
    r"""\s*+(?:(?P<text>'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")"""
    r"|(?P<word>[\w.+-]++|<[^<>]*+>)|(?P<sign>\S)|\Z)",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", "'": "'", '"': '"'}
_CONSTANTS = {"None": None, "True": True, "False": False}
_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,20})?")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_DEEPEST = 50


def from_repr(text: str) -> Any:
    """As JSON values, with an object's keywords as its fields. None if it is no such text."""
    reader = _Reader(text)
    try:
        value = reader.value(0)
    except ValueError:
        return None
    return value if reader.kind is None else None


class _Reader:
    def __init__(self, text: str) -> None:
        self._tokens = _TOKEN.finditer(text)
        self.kind: str | None = None
        self._token = ""
        self._advance()

    def value(self, depth: int) -> Any:
        kind, token = self.kind, self._advance()
        if kind == "text":
            return clean_text(_ESCAPE.sub(_unescaped, token[1:-1]))
        if kind == "word" and self._token == "(":
            return self._items(_CLOSING[self._advance()], depth + 1)
        if kind == "word" and (number := _NUMBER.fullmatch(token)):
            return float(token) if number[1] else int(token)
        if kind == "word":
            return _CONSTANTS.get(token, token)
        if token not in _CLOSING:
            raise ValueError("a value is missing")
        return self._items(_CLOSING[token], depth + 1)

    def _items(self, closing: str, depth: int) -> Any:
        if depth > _DEEPEST:
            raise ValueError("nested too deeply")
        items, fields = [], {}
        while self._token != closing:
            item = self.value(depth)
            if self._token in ("=", ":"):
                self._advance()
                fields[str(item)] = self.value(depth)
            else:
                items.append(item)
            if self._token != closing and self._advance() != ",":
                raise ValueError("a comma is missing")
        self._advance()
        if items and fields:
            return [*items, fields]
        return fields if fields or (closing == "}" and not items) else items

    def _advance(self) -> str:
        passed, found = self._token, next(self._tokens, None)
        self.kind = found.lastgroup if found else None
        self._token = found[self.kind] if found and self.kind else ""
        return passed


def _unescaped(escape: re.Match[str]) -> str:
    if len(escape[1]) > 1 and (point := int(escape[1][1:], 16)) <= sys.maxunicode:
        return chr(point)
    return _ESCAPED.get(escape[1], escape[0])
