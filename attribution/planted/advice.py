"""What a scripted agent can make of a better action that is written in free words."""

import re

_REJECTED = re.compile(
    r"\b(?:replace|swap)\b[^,;]*?\b(?:with|for|by)\b"
    r"|\b(?:from|change|correct) \$?[\w.]+ to\b"
    r"|\b(?:instead of|rather than|not|never|don't|without)\b.*?(?=[,;]|\.(?:\s|$)|\bbut\b|$)"
    r"|\bstep \d+",
    re.IGNORECASE | re.DOTALL,
)
_LONGEST = 500


def whole_number(action: str) -> int | None:
    found = re.search(r"(?<![\d.])\d{1,6}(?!\.?\d)", _wanted(action))
    return int(found[0]) if found else None


def price(action: str) -> str | None:
    found = re.search(r"(?<![\d.])\d{1,6}\.\d\d?(?!\d)", _wanted(action))
    return f"{float(found[0]):.2f}" if found else None


def amount(action: str) -> int | None:
    """In whole dollars."""
    found = re.search(r"\$(\d{1,6})", _wanted(action))
    return int(found[1]) if found else whole_number(action)


def tools(action: str) -> list[str]:
    return re.findall(r"\b[a-z]+(?:_[a-z]+)+\b", _wanted(action))


def retries(action: str) -> bool:
    return bool(re.search(r"\b(?:again\b|re-?tr[yi]|re-?run|repeat)", _wanted(action)))


def _wanted(action: str) -> str:
    """Without what it warns against, as in "36, not 63"."""
    return _REJECTED.sub(" ", action[:_LONGEST].casefold().replace("not go above", "limit"))
