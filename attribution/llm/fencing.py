"""Putting other people's text into a prompt."""

import orjson


def fence(label: str, data: object) -> str:
    """One line of JSON between tags, which nothing in the data can close."""
    # Without "<", the data also cannot spell a chat template's control token such as <|im_end|>.
    line = orjson.dumps(data).decode().replace("<", "\\u003c")
    return f"<{label}>\n{line}\n</{label}>"
