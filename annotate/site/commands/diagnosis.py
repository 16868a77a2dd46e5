"""One log's predictions, for a person at a terminal."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

import click

from annotate.site.commands.reporting import harmless
from attribution.counting import counted
from attribution.labels import Prediction
from attribution.llm import Failure
from attribution.logs import Log
from attribution.pooling import PooledStep, answered, pool

_WIDEST = 100
_LABEL = 14


def diagnosis(log: Log, samples: Sequence[Prediction], planned: int) -> str:
    return "\n".join(_lines(log, samples, planned)) + "\n"


def _lines(log: Log, samples: Sequence[Prediction], planned: int) -> Iterator[str]:
    opinions, steps = len(answered(samples)), pool(samples)
    yield f"{click.style(harmless(log.id), bold=True)}  {counted(len(log.steps), 'step')}"
    yield _paragraph("  Task", _opening(log.task))
    for step in steps:
        yield ""
        yield from _step(log, step, opinions)
    remarks = list(_remarks(samples, planned))
    if opinions and not steps:
        remarks.insert(0, ("  Result", "No step was blamed."))
    if remarks:
        yield ""
    yield from (_paragraph(label, text) for label, text in remarks)


def _step(log: Log, step: PooledStep, opinions: int) -> Iterator[str]:
    spoken = log.steps[step.step] if 0 <= step.step < len(log.steps) else None
    if opinions > 1:
        support = f"{step.votes} of {opinions} samples"
    else:
        support = "" if step.confidence is None else f"stated confidence {step.confidence:.0%}"
    agent = step.agent or (spoken.agent if spoken else "")
    facts = [_opening(agent), step.category, support, "" if spoken else "not a step of this log"]
    title = click.style(f"{step.rank}. Step {step.step}", bold=True)
    yield "  " + " · ".join([title, *map(harmless, filter(None, facts))])
    if spoken and spoken.content.strip():
        yield _paragraph("     Said", f"{spoken.agent}: {_opening(spoken.content)}")
    yield from (_paragraph("     Why", reason) for reason in step.reasons)
    yield from (_paragraph("     Instead", action) for action in step.ideal_actions)


def _remarks(samples: Sequence[Prediction], planned: int) -> Iterator[tuple[str, str]]:
    for kind, count in Counter(sample.failure for sample in samples if sample.failure).items():
        cause = Failure(kind).describe()
        yield "  No answer", f"{count} of {counted(planned, 'sample')}: {cause}."
    if len(samples) < planned:
        yield "  Not made", f"{planned - len(samples)} of {planned} samples."
    for note in dict.fromkeys(note for sample in samples for note in sample.notes):
        yield "  Note", note


def _opening(text: str, characters: int = 160) -> str:
    return text if len(text) <= characters else f"{text[:characters].rstrip()}…"


def _paragraph(label: str, text: str) -> str:
    return textwrap.fill(
        harmless(" ".join(text.split())),
        width=max(min(shutil.get_terminal_size().columns, _WIDEST), 40),
        initial_indent=label.ljust(_LABEL),
        subsequent_indent=" " * _LABEL,
    )
