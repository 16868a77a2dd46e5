"""What an upload holds, found without storing any log."""

from collections import Counter

from django.conf import settings
from pydantic import Field

from annotate.jobs.running import Progress
from annotate.logs.imports import Report, files_of
from annotate.logs.models import Import
from attribution import credentials
from attribution.formats import Problem, ReadLog, read_logs
from attribution.formats.digging import text_in
from attribution.logs import Step
from attribution.values import Value

_STEPS_SHOWN = 5
_CHARS_SHOWN = 300
_LOGS_NAMED = 5


class FirstStep(Value):
    agent: str
    kind: str
    text: str


class FormatFound(Value):
    """With the start of its first log, in which any credential is masked."""

    format: str
    logs: int
    log: str
    task: str
    steps: int
    first_steps: tuple[FirstStep, ...]


class ImportPreview(Value):
    logs: int
    formats: tuple[FormatFound, ...]
    succeeded: int = Field(description="The logs whose source records success.")
    failed: int
    with_credentials: int = Field(description="The logs with text that looks like a credential.")
    first_with_credentials: tuple[str, ...]
    credentials: dict[str, int]
    errors: int
    problems: tuple[Problem, ...]
    unlisted_problems: int

    @property
    def without_outcome(self) -> int:
        return self.logs - self.succeeded - self.failed


def look_through(batch: Import, progress: Progress) -> ImportPreview:
    report, firsts, suspects = Report(), dict[str, FormatFound](), list[str]()
    formats, outcomes, kinds = Counter[str](), Counter[bool | None](), Counter[str]()
    for item in read_logs(
        files_of(batch), format=batch.format or None, limits=settings.LIMITS, progress=progress
    ):
        if isinstance(item, Problem):
            report.add(item)
            continue
        if item.format not in firsts:
            firsts[item.format] = _start_of(item)
        formats[item.format] += 1
        outcomes[item.log.succeeded] += 1
        if found := credentials.find(item.log):
            suspects.append(item.log.id)
            kinds += found
    return ImportPreview(
        logs=formats.total(),
        formats=tuple(firsts[name].model_copy(update={"logs": n}) for name, n in formats.items()),
        succeeded=outcomes[True],
        failed=outcomes[False],
        with_credentials=len(suspects),
        first_with_credentials=tuple(suspects[:_LOGS_NAMED]),
        credentials=dict(kinds),
        errors=report.errors,
        problems=tuple(report.problems),
        unlisted_problems=report.unlisted,
    )


def preview_of(batch: Import) -> ImportPreview | None:
    return ImportPreview.model_validate(batch.preview) if batch.preview else None


def _start_of(item: ReadLog) -> FormatFound:
    log, _ = credentials.mask(item.log)
    return FormatFound(
        format=item.format,
        logs=1,
        log=log.id,
        task=_short(log.task),
        steps=len(log.steps),
        first_steps=tuple(map(_first_step, log.steps[:_STEPS_SHOWN])),
    )


def _first_step(step: Step) -> FirstStep:
    calls = (f"{call.name}({text_in(call.arguments)})" for call in step.tool_calls)
    text = " ".join([step.content, *(calls if step.kind != "tool_result" else ())])
    return FirstStep(agent=step.agent, kind=step.kind.replace("_", " "), text=_short(text))


def _short(text: str) -> str:
    words = " ".join(text[: 4 * _CHARS_SHOWN].split())
    whole = len(words) <= _CHARS_SHOWN and len(text) <= 4 * _CHARS_SHOWN
    return words if whole else f"{words[:_CHARS_SHOWN]}…"
