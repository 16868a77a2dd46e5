"""Markdown. Agents write it loosely, so their text gets only the rules that cannot mislead."""

import re
from collections import Counter
from collections.abc import Sequence
from html import escape
from typing import Any

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from annotate.logs.markup.code import code_block, json_end

_TERMINAL = re.compile(r"^(exitcode: -?\d|Traceback \(most recent call last\)|={5,} \w)", re.M)
_COLUMNS = re.compile(r"\S(?:  +|\t| \| )\S")
_WORD = re.compile(r"[^\W_]+")
_JSON_TRIES = 50


def guidelines(text: str) -> SafeString:
    return SafeString(_GUIDELINES.render(text))


def agent_text(text: str) -> SafeString:
    if _TERMINAL.search(text) and "```" not in text:
        return SafeString(code_block(text))
    env: dict[str, Any] = {}
    tokens = _AGENTS.parse(text, env)
    if _drops_words(text, tokens):
        return SafeString(f"<p>{escape(text)}</p>")
    return SafeString(_AGENTS.renderer.render(tokens, _AGENTS.options, env))


def _drops_words(text: str, tokens: Sequence[Token]) -> bool:
    """Markdown discards a table's surplus cells, and whatever is nested too deeply."""
    if not any(token.type == "table_open" or token.level > 15 for token in tokens):
        return False
    kept = " ".join(f"{token.info} {token.content}" for token in tokens)
    return bool(Counter(_WORD.findall(text)) - Counter(_WORD.findall(kept)))


def _bare_json(state: StateBlock, line: int, _end_line: int, silent: bool) -> bool:
    start = state.bMarks[line]
    if state.level or state.src[start : start + 1] not in ("{", "["):
        return False
    if state.env.get("not_json", 0) > _JSON_TRIES:
        return False
    end = json_end(state.src, start)
    if end is None:
        state.env["not_json"] = state.env.get("not_json", 0) + 1
        return False
    last = line + state.src.count("\n", start, end)
    if state.src[end : state.eMarks[last]].strip() or '"' not in state.src[start:end]:
        return False  # prose such as "[1] is the source", or a short list of numbers
    if not silent:
        state.push("fence", "code", 0).content = state.src[start:end]
        state.line = last + 1
    return True


def _fence(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    language, _, rest = tokens[at].info.strip().partition(" ")
    caption = f"<p>{escape(tokens[at].info)}</p>" if rest else ""
    return caption + code_block(tokens[at].content, language.lower())


def _heading(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    # Not <h1>: a screen reader's outline of the page should be the page's, not the text's.
    return '<p class="heading">' if tokens[at].nesting == 1 else "</p>"


def _link(renderer: Any, tokens: Sequence[Token], at: int, *rest: Any) -> str:
    link = tokens[at]
    title = " ".join(str(link.attrs[name]) for name in ("href", "title") if name in link.attrs)
    link.attrs |= {"title": title, "target": "_blank", "rel": "noopener noreferrer"}
    return str(renderer.renderToken(tokens, at, *rest))


def _image(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    return escape(f"![{tokens[at].content}]({tokens[at].attrs['src']})")


def _cell(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    return f"<{tokens[at].tag}>"  # without its inline style, which our pages do not allow


def _item(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    # Browsers renumber a list, and a mark may well be about "item 7".
    return f'<li value="{int(tokens[at].info)}">' if tokens[at].info else "<li>"


def _code_span(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    # Three backticks inside a sentence talk about a fence; they do not open one.
    ticks, text = tokens[at].markup, escape(tokens[at].content)
    return f"<code>{text}</code>" if len(ticks) < 3 else f"{ticks}{text}{ticks}"


def _paragraph(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    lines = tokens[at + 1].content.split("\n")
    columns = sum(1 for line in lines if _COLUMNS.search(line))
    return '<p class="columns">' if columns > 1 and columns * 2 > len(lines) else "<p>"


def _literal(_: Any, tokens: Sequence[Token], at: int, _options: Any, env: dict[str, Any]) -> str:
    """Keeps __init__, 2**3 + 4**5 and *.py as they were written; only **bold** is trusted."""
    token, opened = tokens[at], env.setdefault("bold", [])
    if token.nesting == -1:
        return "</strong>" if opened.pop() else token.markup
    before = "".join(each.content[-1:] for each in tokens[max(0, at - 2) : at])[-1:]
    in_a_word = before.isascii() and (before.isalnum() or before == ")")
    opened.append(token.markup == "**" and not in_a_word)
    return "<strong>" if opened[-1] else token.markup


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.validateLink = lambda url: url.lower().startswith(("http://", "https://", "mailto:"))  # type: ignore[method-assign]
    rules = {
        "fence": _fence,
        "heading_open": _heading,
        "heading_close": _heading,
        "link_open": _link,
        "image": _image,
        "th_open": _cell,
        "td_open": _cell,
    }
    for name, rule in rules.items():
        parser.add_render_rule(name, rule)
    return parser


def _agents_parser() -> MarkdownIt:
    parser = _parser().disable(["entity", "escape", "lheading", "newline", "reference"])
    parser.block.ruler.before("table", "json", _bare_json, {"alt": ["paragraph"]})
    parser.add_render_rule("code_inline", _code_span)
    parser.add_render_rule("list_item_open", _item)
    parser.add_render_rule("paragraph_open", _paragraph)
    parser.add_render_rule("paragraph_close", lambda *_: "</p>")
    for name in ("em_open", "em_close", "strong_open", "strong_close"):
        parser.add_render_rule(name, _literal)
    return parser


_GUIDELINES = _parser()
_AGENTS = _agents_parser()
