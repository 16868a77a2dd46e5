"""The many ways in which people and spreadsheets write a name, a number, or yes and no."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from itertools import islice

_WHOLE_NUMBER = re.compile(r"(?:step\s*)?#?([+-]?[0-9]{1,100})(?:\.0*|,00?)?", re.IGNORECASE)
_EXPONENT = re.compile(r"[+-]?[0-9](\.[0-9]{1,15})?[eE]\+[0-9]{2}")
_YES = {"yes", "y", "true", "t", "1", "x", "✓", "✔", "wahr", "vrai", "verdadero", "是"}
_NO = {"no", "n", "false", "f", "0", "falsch", "faux", "falso", "否"}
_NOTHING = {"", "-", "n/a", "na", "none", "null", "nan", "unknown", "not applicable"}
_MOST_REMEMBERED = 1024
_seen_plain: set[str] = set()


def plain_key(key: str) -> str:
    """`Ideal Action`, `idealAction` and `ideal-action:` are all `ideal_action`."""
    return _short_plain_key(key) if len(key) <= 100 else key


@lru_cache(maxsize=1024)
def _short_plain_key(key: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", unicodedata.normalize("NFKC", key))
    return re.sub(r"[\W_]+", "_", words).strip("_").casefold()


def are_plain(keys: Collection[str]) -> bool:
    """Whether all are known to be plain already, as those of a file's next object mostly are."""
    if _seen_plain.issuperset(keys):
        return True
    if len(_seen_plain) < _MOST_REMEMBERED:
        plain = (key for key in keys if len(key) <= 100 and plain_key(key) == key)
        _seen_plain.update(list(islice(plain, 100)))
    return False


def plain_name(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()


def tidy_name(name: str) -> str:
    return " ".join(plain_name(name).split())


def loose_name(name: str) -> str:
    """The same for spellings that are probably one name, such as `Ana`, `ANA` and `ana.`."""
    return unicodedata.normalize("NFKC", name).casefold().strip(" .,;")


def whole_number(value: object) -> int | None:
    """3 for 3, 3.0, "3", "3.0" and "Step 3"; None for anything else."""
    if isinstance(value, bool):
        return None
    if isinstance(value, int):
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 2**63 else None
    if isinstance(value, str):
        text = unicodedata.normalize("NFKC", value).strip().replace("\u2212", "-")
        if found := _WHOLE_NUMBER.fullmatch(text):
            return int(found[1])
        if _EXPONENT.fullmatch(text):
            return whole_number(float(text))
    return None


def yes_or_no(text: str) -> bool | None:
    number = whole_number(text)
    word = str(number) if number is not None else unicodedata.normalize("NFKC", text)
    word = word.strip(" .").casefold()
    return True if word in _YES else False if word in _NO else None


def says_nothing(value: object) -> bool:
    """Whether this is null, or a word such as N/A."""
    return value is None or (isinstance(value, str) and value.strip(" .").casefold() in _NOTHING)
