"""Takes secrets out of what is logged."""

import os
import re
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from django.conf import settings

from attribution.credentials import MASK, mask_text

_SLASH = "(?:/|%2F)"
_LINKS = f"accounts{_SLASH}(?:setup|reset|join)|api{_SLASH}v1{_SLASH}(?:resets|invitations)|shared"
_LINK = re.compile(rf"{_SLASH}(?:{_LINKS}){_SLASH}+((?:[\w:.-]|%3A){{16,}})", re.IGNORECASE)
# The first group of each is the secret.
_SHAPES = [
    _LINK,
    re.compile(r"://[^\s:/]*:([^\s/]+)@"),
    re.compile(r"(?i)\bbearer ([\w.~+/=-]{8,})"),
    re.compile(r"(rsh_[\w-]{20,})"),
    re.compile(r"(?i)[?&](?:code|state|[\w-]*(?:token|key|signature|password))=([^\s&'\"]+)"),
    re.compile(r"(?:sessionid|csrftoken|_session)=(\w+)"),
]
_SECRET_VARIABLE = re.compile(r"(KEY|SECRET|PASSWORD|TOKEN)$")
_SHORTEST = 8  # a shorter one would be found inside ordinary words


def masked(text: str, path: str = "") -> str:
    """`path` is the request's. Its token may be quoted alone, with no path around it."""
    known = {*_own_secrets(), *_LINK.findall(path)}
    for secret in sorted(known, key=len, reverse=True):
        if len(secret) >= _SHORTEST:
            text = text.replace(secret, MASK)
    for shape in _SHAPES:
        text = shape.sub(_hidden, text)
    return mask_text(text)


def _hidden(match: re.Match[str]) -> str:
    start, end = (place - match.start() for place in match.span(1))
    return match[0][:start] + MASK + match[0][end:]


def _own_secrets() -> Iterator[str]:
    for name, value in os.environ.items():
        if _SECRET_VARIABLE.search(name):
            yield from [value.strip(), *value.strip().split(":", 1)]  # a bucket's is ID:SECRET
    if settings.configured:
        yield settings.SECRET_KEY
        yield settings.EMAIL_HOST_PASSWORD
        yield str(settings.DATABASES["default"].get("PASSWORD") or "")
        yield unquote(urlsplit(settings.REDIS_URL).password or "")
