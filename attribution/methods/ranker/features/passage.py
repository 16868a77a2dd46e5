"""What is read from the text of one step."""

import json
import re
from dataclasses import dataclass

from attribution.logs import Step
from attribution.methods.ranker.features.cues import COMMON, CUES

_OPENING = 8
_WORD = re.compile(r"\d+(?:[.,]\d+)++|\w+")
_ERROR = re.compile(r"(?:Error|ERROR|Exception|error):|[Ee]xit ?(?:code|status):? ?[1-9]")
_EXIT = re.compile(r"\W{0,8}(?:exit ?(?:code|status)|traceback|stdout|stderr)", re.IGNORECASE)
_CODE = re.compile(
    r"^[ \t]*+`{3,}+(?!(?:text|plaintext|markdown|json|csv)\b)[a-z][\w+#-]*+[ \t\r]*+\n",
    re.MULTILINE,
)
"""A fence has a line to itself. Prose may mention one."""
_STRESSED = re.compile(r'\*\*([^*\n]{1,80})\*\*(?!:)|"([^"\n]{1,80})"|`([^`\n]{1,80})`')
_LIST_NUMBER = re.compile(r"^[ #*]{0,8}\d{1,2}[.)] ", re.MULTILINE)


@dataclass(frozen=True)
class Passage:
    length: int
    words: frozenset[str]
    """Without the commonest words of English."""
    opening: frozenset[str]
    """Its first few words, which tend to say what was done."""
    numbers: frozenset[str]
    stressed: frozenset[str]
    """The words in bold or in quotation marks."""
    cues: dict[str, int]
    """How many different phrases of each kind it has."""
    code: bool
    error: bool
    printed: bool
    """It begins as a program's output does."""
    links: int
    lines: int


def words_in(text: str) -> list[str]:
    return [word.replace(",", "") for word in _WORD.findall(text.casefold())]


def read(step: Step) -> Passage:
    parts = [step.content]
    for call in step.tool_calls:
        if call.arguments is not None and step.kind != "tool_result":
            parts.append(_as_text(call.arguments))
        if call.result and call.result != step.content:
            parts.append(call.result)
    text = "\n".join(parts)
    sequence = words_in(_LIST_NUMBER.sub("", text))
    spaced = f" {' '.join(sequence)} "
    cues = {kind: sum(each in spaced for each in phrases) for kind, phrases in CUES.items()}
    words = frozenset(sequence) - COMMON
    code = bool(_CODE.search(step.content))
    stressed = ("".join(groups) for groups in _STRESSED.findall(text))
    return Passage(
        length=len(sequence),
        words=words,
        opening=frozenset(sequence[:_OPENING]) - COMMON,
        numbers=frozenset(word for word in words if word.replace(".", "").isdecimal()),
        stressed=words & set(words_in(" ".join(each for each in stressed if each[-1] != ":"))),
        cues=cues,
        code=code or (bool(step.tool_calls) and step.kind != "tool_result"),
        # Code that handles errors has not met one.
        error=step.failed or (not code and bool(cues["error"] or _ERROR.search(text))),
        printed=bool(_EXIT.match(step.content)),
        links=text.count("://"),
        lines=text.strip().count("\n") + 1,
    )


def _as_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\\n", "\n").replace('"', " ")
