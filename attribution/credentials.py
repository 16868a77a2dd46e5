"""Finding text that looks like a credential, and masking it. It knows common shapes, not all."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, TypeVar

import re2

from attribution.logs import Log

AnyLog = TypeVar("AnyLog", bound=Log)

MASK = "[masked]"


def _token(start: str, rest: str) -> re.Pattern[str]:
    """It begins with plain text, which lets the search skip ahead quickly."""
    # It follows no letter or digit, unless that ends an escape such as \n, %20 or a colour code.
    escapes = (r"\\[nrt]", r"%[0-9A-F]{2}", r"[0-9\[]m", r"\\u[0-9a-f]{4}")
    apart = "|".join([f"(?<![A-Za-z0-9]{start})", *(f"(?<={each}{start})" for each in escapes)])
    return re.compile(rf"({start}(?:{apart}){rest})")


_MIXED = r"(?=[\w-]{0,200}[0-9])(?=[\w-]{0,200}[A-Z])"
# The first group of each is the secret.
_SHAPES: list[tuple[str, re.Pattern[str]]] = [
    (
        "API key",
        _token("sk-", rf"(?:{_MIXED}[A-Za-z0-9_-]{{20,}}|[a-z0-9-]{{0,12}}[0-9a-f]{{32,}})"),
    ),
    ("API key", _token("sk_", r"(?:live|test)_[A-Za-z0-9]{16,}")),
    ("API key", _token("AIza", r"[A-Za-z0-9_-]{35}")),
    ("API key", _token("lsv2_", r"[a-z]{2}_[0-9a-f_]{32,}")),
    ("AWS access key", _token("AKIA", r"[A-Z0-9]{16}(?![A-Za-z0-9])")),
    ("AWS access key", _token("ASIA", r"(?=[A-Z]*[0-9])[A-Z0-9]{16}(?![A-Za-z0-9])")),
    ("GitHub token", _token("gh", r"[pousr]_[A-Za-z0-9]{36,}")),
    ("GitHub token", _token("github_pat_", r"[A-Za-z0-9_]{40,}")),
    ("Hugging Face token", _token("hf_", r"[A-Za-z0-9]{34,}")),
    ("Slack token", _token("xox", r"[abeprs]-[A-Za-z0-9-]{20,}")),
    ("signed token", _token("eyJ", r"[\w-]{8,2000}+\.eyJ[\w-]{8,}+\.[\w-]{16,}")),
    (
        "private key",
        re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----((?:[\w+/=\s\\:,]|-(?!-)){40,})"),
    ),
    ("bearer token", re.compile(r"earer (?=[\w.~+/-]{0,200}[0-9])([\w.~+/-]{20,}=*)")),
    ("password or key", re.compile(r"uthorization\W{1,6}Basic ([A-Za-z0-9+/]{12,}=*)")),
    ("password in a URL", re.compile(r"://[^\s:/@\"']{0,100}:([^\s:/@\"'<>{$\[]{4,200})@[\w\[]")),
]
_NAME = (
    r"(?:password|passwd|secret(?:[_-]?access)?(?:[_-]?key)?"
    r"|api[_-]?key|(?:access|auth|api)[_-]?token)"
)
_WORDS = ("passw", "secret", "api_key", "apikey", "api-key", "token")
_VALUE = r"(?=[^\s\"'\\]{0,200}[0-9])(?=[^\s\"'\\]{0,200}[A-Za-z])[^\s\"'\\,;&()<>\[\]{}$]{8,500}+"
_ASSIGNED = re.compile(
    rf"(?i){_NAME}\\?[\"']? {{0,8}}[=:] {{0,8}}\\?[\"']?({_VALUE})(?![^\s\"'\\,;&)}}])"
)
_SECRET_NAME, _SECRET_VALUE = re.compile(rf"(?i){_NAME}\Z"), re.compile(_VALUE)
# Looser than every shape above, and without their lookarounds, so that RE2 can rule them all out
# in one quick pass. To RE2, \w, \s and (?i) cover fewer characters than they do to Python.
_HINTS = (
    r"sk-[A-Za-z0-9_-]{20}|sk_(?:live|test)_|AIza|lsv2_|(?:AKIA|ASIA)[A-Z0-9]{16}|gh[pousr]_",
    r"github_pat_|hf_[A-Za-z0-9]{34}|xox[abeprs]-|\.eyJ|PRIVATE KEY-----",
    r"earer [^ ]{20}|uthorization\W+Basic |://[^\s:/@\"']*:[^\s:/@\"']+@",
    rf"(?i:{_NAME.replace('i', '[iİı]')})\\?[\"']? *[=:] *\\?[\"']?[^\s\"'\\]*[0-9]",
)
_NAMED = "password or key"
_IDS = {"id", "split", "task_id"}


def find(log: Log) -> Counter[str]:
    """How many there are of each kind."""
    found: Counter[str] = Counter()
    texts: list[str] = []
    _gather(log.model_dump(exclude=_IDS, exclude_defaults=True), texts)
    if _may_hold_one(b"\n".join([text.encode(errors="replace") for text in texts])):
        _masked_text("\n".join(texts), found)
    return found


def mask(log: AnyLog) -> tuple[AnyLog, Counter[str]]:
    """The log with `[masked]` in place of each, and how many there were of each kind."""
    found: Counter[str] = Counter()
    if not find(log):
        return log, found
    fields = _masked(log.model_dump(exclude=_IDS), found)
    return log.model_validate(fields | log.model_dump(include=_IDS)), found


def mask_text(text: str) -> str:
    return _masked_text(text, Counter())


def _gather(value: Any, texts: list[str]) -> None:
    if isinstance(value, dict):
        for key, item in value.items():
            if not isinstance(item, str):
                texts.append(key)
                _gather(item, texts)
            else:
                texts += [f"{key}={item}"] if _is_named_secret(key, item) else (key, item)
    elif isinstance(value, str):
        texts.append(value)
    elif isinstance(value, list | tuple):
        for item in value:
            _gather(item, texts)


def _masked(value: Any, found: Counter[str]) -> Any:
    if isinstance(value, str):
        return _masked_text(value, found)
    if isinstance(value, list | tuple):
        return [_masked(item, found) for item in value]
    if not isinstance(value, dict):
        return value
    secret = {key for key, item in value.items() if _is_named_secret(key, item)}
    found.update([_NAMED] * len(secret))
    masked: dict[str, Any] = {}
    for number, (key, item) in enumerate(value.items()):
        name = _masked_text(key, found)
        masked[f"{name} {number}" if name in masked else name] = (
            MASK if key in secret else _masked(item, found)
        )
    return masked


def _is_named_secret(key: str, item: Any) -> bool:
    # Every name is shorter than 20 characters.
    return bool(isinstance(item, str) and _names_one(key[-20:]) and _SECRET_VALUE.fullmatch(item))


@lru_cache(maxsize=1024)
def _names_one(key: str) -> bool:
    return _SECRET_NAME.search(key) is not None


@cache
def _hints() -> Any:
    return re2.compile("|".join(_HINTS).encode())


def _may_hold_one(text: bytes) -> bool:
    return _hints().search(text) is not None


def _masked_text(text: str, found: Counter[str]) -> str:
    if not _may_hold_one(text.encode(errors="replace")):
        return text

    def hide(kind: str) -> Callable[[re.Match[str]], str]:
        def hidden(match: re.Match[str]) -> str:
            found[kind] += 1
            whole, start = match[0], match.start()
            return whole[: match.start(1) - start] + MASK + whole[match.end(1) - start :]

        return hidden

    for kind, shape in _SHAPES:
        text = shape.sub(hide(kind), text)
    lowered = text.lower()
    return _ASSIGNED.sub(hide(_NAMED), text) if any(w in lowered for w in _WORDS) else text
