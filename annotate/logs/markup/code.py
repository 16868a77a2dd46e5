"""Code and JSON, with colours."""

import json
import re
from functools import lru_cache
from html import escape
from itertools import groupby

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, String, _TokenType, is_token_subtype
from pygments.util import ClassNotFound

_LONGEST_COLOURED = 20_000
_CLASSES = ((Comment, "c"), (Keyword, "k"), (String, "s"), (Number, "n"), (Name.Function, "f"))
_JSON_TOKEN = re.compile(
    r'("(?:[^"\\]|\\.)*")(\s*:)?|(\{\s*\}|\[\s*\])|([{}\[\],])|([^\s{}\[\],]+)'
)
_ESCAPE = re.compile(r'\\([nt"\\])')
_ESCAPED = {"n": "\n", "t": "\t", '"': '"', "\\": "\\"}
_DECODER = json.JSONDecoder(strict=False)


def code_block(text: str, language: str = "", *, unescape: bool = False) -> str:
    """With `unescape`, a JSON string of several lines, such as a script, is set as those lines."""
    text = text.rstrip("\n")
    if language in ("", "json") and json_end(text.strip(), 0) == len(text.strip()):
        return f'<pre class="json"><code>{_json(text, unescape)}</code></pre>'
    if len(text) <= _LONGEST_COLOURED and (lexer := _lexer(language)):
        runs = groupby(lexer.get_tokens(text), lambda token: _class(token[0]))
        inner = "".join(_span(name, "".join(part for _, part in run)) for name, run in runs)
    else:
        inner = escape(text, quote=False)
    return f"<pre><code>{inner}</code></pre>"


def json_end(text: str, start: int) -> int | None:
    """Where the JSON object or array that begins at `start` ends, if one does."""
    if text[start : start + 1] not in ("{", "["):
        return None
    try:
        return _DECODER.raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        return None


def _json(text: str, unescape: bool) -> str:
    # Indented token by token: parsing and dumping it would rewrite 1.10 and drop repeated keys.
    parts, depth, after_lines = [], 0, False
    for string, colon, empty, mark, literal in _JSON_TOKEN.findall(text):
        in_lines = unescape and not colon and "n" in _ESCAPE.findall(string)
        if in_lines:
            parts.append(_span("s lines", _ESCAPE.sub(lambda m: _ESCAPED[m[1]], string[1:-1])))
        elif string:
            parts.append(_span("f", string) + ": " if colon else _span("s", string))
        elif not mark:
            parts.append(empty or _span("n", literal))
        else:
            depth += (mark in "{[") - (mark in "}]")
            line = "\n" + "  " * min(depth, 20)
            if after_lines:  # a block ends its own line, and a comma would read as part of it
                line, mark = line[1:], mark.strip(",")
            parts.append(line + mark if mark in "}]" else mark + line)
        after_lines = in_lines
    return "".join(parts)


def _span(name: str, text: str) -> str:
    text = escape(text, quote=False)
    return f'<span class="{name}">{text}</span>' if name else text


def _class(token: _TokenType) -> str:
    return next((name for kind, name in _CLASSES if is_token_subtype(token, kind)), "")


@lru_cache(256)
def _lexer(language: str) -> Lexer | None:
    try:
        # The "raw" lexer reads its input as a dump of tokens and would not give it back.
        return (
            None
            if language == "raw"
            else get_lexer_by_name(language, stripnl=False, ensurenl=False)
        )
    except ClassNotFound:
        return None
