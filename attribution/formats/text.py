"""Text that every database and encoder accepts."""

import re

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def clean_text(text: str) -> str:
    """Replace NUL and lone surrogates with U+FFFD."""
    if "\x00" in text or has_surrogates(text):
        return _UNSTORABLE.sub("\ufffd", text)
    return text


def has_surrogates(text: str) -> bool:
    """Encoding finds them many times faster than a search does."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return True
    return False
