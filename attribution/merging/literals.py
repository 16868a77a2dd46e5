"""Numbers, URLs and quotations: the parts of a text that can be checked to the letter."""

import re
import unicodedata

_URL = re.compile(r"(?:https?://|www\.)[^\s<>\"`“”‘’«»\u3000-\u303f\uff00-\uff65]+", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]+(?:[.:][0-9]+)*")
_QUOTATION = re.compile(
    r'"([^"]+)"|`([^`]+)`|„([^“”]+)[“”]|“([^“”]+)”|«([^«»]+)»|「([^「」]+)」|『([^『』]+)』'
    # An apostrophe inside or after a word opens no quotation.
    r"|(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w))+)['’](?!\w)"
)
_QUOTATION_MARKS = str.maketrans("", "", "\"'`“”„‘’«»「」『』")


def urls(text: str) -> list[str]:
    return [url.rstrip(".,;:!?')]}/") for url in _URL.findall(text)]


def numbers(text: str) -> list[str]:
    """Each number entire, so that 15 is not found in 150. 1,500 is 1500, in any digits."""
    text = re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0])), text)
    return [_canonical(number) for number in _NUMBER.findall(text)]


def quotations(text: str) -> list[str]:
    return ["".join(groups) for groups in _QUOTATION.findall(text)]


def comparable(text: str) -> str:
    """A text without what quoting it may change: case, spacing and the marks at its ends."""
    text = unicodedata.normalize("NFKC", text).casefold().translate(_QUOTATION_MARKS)
    return " ".join(text.split()).strip(" .,;:!?。、")


def _canonical(number: str) -> str:
    number = re.sub(r"\A0+(?=[0-9])", "", number.replace(",", ""))
    return re.sub(r"\A([0-9]+)\.0+\Z", r"\1", number)
