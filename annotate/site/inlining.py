"""Puts the log reader's styles and scripts inside its page, so that it opens in one request.

Fetching the modules one by one takes as long as showing the log. They are ordinary ES modules,
joined here when first used, and may import only as `import { a, b } from "./c.js";`.
"""

import base64
import hashlib
import posixpath
import re
from functools import cache

from django import template
from django.http import HttpRequest
from django.utils.safestring import SafeString

from annotate.site.bundle import STATIC

register = template.Library()

_IMPORT = re.compile(r'^import (?:(\{[^}]*\}) from )?"([^"]+)";$', re.M)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:function|const|class) (\w+))", re.M)


@register.simple_tag(takes_context=True)
def inline_styles(context: template.RequestContext, *names: str) -> SafeString:
    return _element(context.request, "<style>{}</style>", _styles(names))


@register.simple_tag(takes_context=True)
def inline_script(context: template.RequestContext, name: str) -> SafeString:
    """It runs where it stands, so put it after the elements that it uses."""
    return _element(context.request, "<script>{}</script>", _script(name))


def allowed_inline(request: HttpRequest) -> list[str]:
    """The hashes of what was inlined, for the content security policy."""
    hashes: list[str] = request.__dict__.setdefault("inlined", [])
    return hashes


def _element(request: HttpRequest, tags: str, source: str) -> SafeString:
    digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
    allowed_inline(request).append(f"'sha256-{digest}'")
    return SafeString(tags.format(source))


@cache
def _styles(names: tuple[str, ...]) -> str:
    return "".join((STATIC / name).read_text(encoding="utf-8") for name in names)


@cache
def _script(entry: str) -> str:
    joined: dict[str, str] = {}

    def add(name: str) -> None:
        def link(statement: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(name), statement[2]))
            if other not in joined:
                add(other)
            return f'const {statement[1]} = modules["{other}"];' if statement[1] else ""

        source = _IMPORT.sub(link, (STATIC / name).read_text(encoding="utf-8"))
        exports = ", ".join(_EXPORT.findall(source))
        body = _EXPORT.sub("", source)
        joined[name] = f'modules["{name}"] = (() => {{\n{body}\nreturn {{ {exports} }};\n}})();\n'

    add(entry)
    return "'use strict';\nconst modules = {};\n" + "".join(joined.values())
