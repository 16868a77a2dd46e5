"""The text that Who&When's scripts print: a model's free reply under `Prediction for 7.json:`."""

import re
import unicodedata
from collections.abc import Iterator

from attribution.formats.documents import Document
from attribution.formats.problems import Refusal
from attribution.formats.spelling import says_nothing
from attribution.labels import PredictedStep, Prediction

_FLAGS = re.IGNORECASE | re.MULTILINE
_BLOCK = re.compile(
    r"[\s*#>]*+Prediction\s++for\s[\s*`]*+(?P<log>[^:：\n]{1,300}?)[\s*`]{0,4}[:：](?P<rest>.*)",
    re.IGNORECASE,
)
# Binary search prints this for each guess on the way.
_SEGMENT = re.compile(r"segment \d+-\d+")
_NOTHING_FOUND = re.compile(r"\s*No decisive errors found .{0,80}? in file (?P<log>.+)")
_RUN = re.compile(r"^\s?--- (Starting .{0,40}Analysis|Analyzing File:)", _FLAGS)
_BLOCK_END = re.compile(r"\s*+(={20,}|-{20}\s*$|--- (Analy[sz]|Starting))")
_STEP = re.compile(r"[\W_]*?(?:step[\s#]*+)?((?<!\w)-?[0-9]{1,100}+)(?![.,]0*[1-9])", re.IGNORECASE)


def _field(label: str, value: str) -> tuple[re.Pattern[str], ...]:
    """A label that begins a line is believed before one inside a sentence."""
    labelled = rf"{label}[*_`\"' \t]*+[:：][*\s]*+({value})"
    line_start = r"^[^\w\n]*+(?:\d[.)][^\w\n]*+)?_*+"
    return re.compile(line_start + labelled, _FLAGS), re.compile(labelled, _FLAGS)


_AGENT_FIELD = _field(r"Agent[ _]Name", ".*")
_STEP_FIELD = _field(r"Step[ _]Number", ".*")
_REASON_FIELD = _field(r"Reason(?: for (?:the )?Mistake| provided by LLM)?", "(?s:.*)")
_NEXT_FIELD = re.compile(r"(Step[ _]Number|Reason( for Mistake)?)[*_`\"' \t]*+[:：]", re.IGNORECASE)


def is_whole_run(document: Document) -> bool:
    """Whether it has the banners of Who&When's scripts, even if no prediction follows."""
    return _RUN.search(document.head) is not None


def read_blocks(document: Document) -> Iterator[tuple[Prediction, str]]:
    """Each prediction with its place. A block that names nothing is a sample with no steps."""
    for log, place, text in _blocks(document):
        step = _predicted_step(text)
        if text and (step is None or step.step is None):
            document.notes.add("the prediction has no step number that can be read", place)
        yield Prediction(log=log, steps=(step,) if step else ()), place


def _blocks(document: Document) -> Iterator[tuple[str, str, str]]:
    log, place, size = "", "", 0
    lines: list[str] = []
    for number, line in enumerate(document.lines(), 1):
        start = _BLOCK.match(line)
        if start and _SEGMENT.fullmatch(start["log"]):
            start = None
        nothing_found = _NOTHING_FOUND.match(line)
        if log and (start or nothing_found or _BLOCK_END.match(line)):
            yield log, place, "\n".join([*lines, ""])
            log = ""
        if start:
            log, place, lines, size = start["log"].strip(), f"line {number}", [start["rest"]], 0
        elif nothing_found:
            yield nothing_found["log"].strip(), f"line {number}", ""
        elif log:
            lines.append(line)
            size += len(line) + 1
            if size > document.limits.log_bytes:
                raise Refusal(f"is larger than {document.limits.describe('log_bytes')}", place)
    if log:
        yield log, place, "\n".join([*lines, ""])


def _predicted_step(text: str) -> PredictedStep | None:
    # A reasoning model tries out other answers before it gives its own.
    reply = text.rpartition("</think>")[2].replace("\xa0", " ")
    number = _STEP.match(unicodedata.normalize("NFKC", _value(_STEP_FIELD, reply))[:200])
    agent = _agent(_value(_AGENT_FIELD, reply))
    if number is None and agent is None:
        return None
    return PredictedStep(
        step=int(number[1]) if number else None, agent=agent, reason=_value(_REASON_FIELD, reply)
    )


def _value(patterns: tuple[re.Pattern[str], ...], text: str) -> str:
    for pattern in patterns:
        if found := pattern.search(text):
            return found[1].strip()
    return ""


def _agent(value: str) -> str | None:
    name = _NEXT_FIELD.split(value[:1000])[0].replace("\\_", "_")
    name = re.split(r"\s[-–—]\s|[,;]", re.sub(r"[*`\"“”]", "", name))[0].strip(" \t.'[]")
    if name.startswith("(") and name.endswith(")"):  # the prompt shows "(Your prediction)"
        name = name[1:-1]
    return None if says_nothing(name.partition("(")[0]) else name
