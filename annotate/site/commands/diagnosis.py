"""One log's diagnosis in brief, for a person at a terminal."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence

import click

from annotate.site.commands.reporting import harmless
from attribution.counting import counted
from attribution.diagnosis import Diagnosis, diagnosis_of
from attribution.diagnosis.blame import BlamedStep
from attribution.diagnosis.propagation import ROLES, Propagation
from attribution.diagnosis.voting import Poll
from attribution.labels import Prediction
from attribution.logs import Log

_WIDEST = 100
_LABEL = 14
_MOST = 3
_MOST_EDGES = 8

Line = tuple[str, str]


def diagnosis(log: Log, samples: Sequence[Prediction], planned: int) -> str:
    return "\n".join(_lines(log, diagnosis_of(log, samples, planned))) + "\n"


def _lines(log: Log, found: Diagnosis) -> Iterator[str]:
    yield f"{click.style(harmless(log.id), bold=True)}  {counted(found.steps, 'step')}"
    yield _paragraph("  Task", _opening(found.task))
    for blame in found.blamed:
        yield ""
        yield _heading(blame)
        yield from (_paragraph(f"     {label}", text) for label, text in _grounds(log, blame))
    yield ""
    yield from (_paragraph(f"  {label}", text) for label, text in _remarks(found))


def _heading(blame: BlamedStep) -> str:
    title = f"{blame.rank}. Step {blame.step}" if blame.rank else "No step named"
    facts = [
        _opening(blame.agent or blame.speaker or ""),
        ROLES[blame.role] if blame.role else "",
        blame.category,
        blame.confidence.text if blame.confidence else "",
        "not a step of this log" if blame.rank and not blame.speaker else "",
    ]
    return "  " + " · ".join([click.style(title, bold=True), *map(harmless, filter(None, facts))])


def _grounds(log: Log, blame: BlamedStep) -> Iterator[Line]:
    spoken = log.steps[blame.step].content if blame.speaker and blame.step is not None else ""
    if spoken.strip() and not any(each.step == blame.step for each in blame.quotes.found):
        yield "Said", f"{blame.speaker}: {_opening(spoken)}"
    yield from (("Why", reason) for reason in blame.reasons)
    quotes = [f"step {each.step}: “{_opening(each.text)}”" for each in blame.quotes.found]
    yield from _first("Evidence", quotes, _MOST)
    if absent := len(blame.quotes.not_found):
        yield "Flagged", f"{counted(absent, 'quotation')} not found where cited, so no evidence."
    yield from (("Instead", action) for action in blame.ideal_actions)
    factors = [f"{each.weight:+.2g} {each.text or each.name}" for each in blame.factors]
    yield from _first("Factors", factors, _MOST)
    yield from (("Check", f"{each.title}. {each.meaning}") for each in blame.tested)


def _remarks(found: Diagnosis) -> Iterator[Line]:
    if found.answered and not found.blamed:
        yield "Result", "No step was blamed."
    shown = [work for work in found.workings if not work.failed and (work.poll or work.propagation)]
    for work in shown[:1]:
        if found.planned > 1:
            yield "Sample", f"What follows is of sample {work.sample} alone."
        yield from _travel(work.propagation) if work.propagation else ()
        yield from _vote(work.poll) if work.poll else ()
    yield from (("No answer", each.text) for each in found.failed)
    if found.missing:
        yield "Not made", f"{found.missing} of {counted(found.planned, 'sample')}."
    yield from (("Caution", caution) for caution in found.cautions)
    yield from (("Note", note) for note in found.notes)
    if found.missing < found.planned:
        yield "Cost", found.cost.text


def _travel(graph: Propagation) -> Iterator[Line]:
    names: dict[int | None, str] = {None: "the answer"}
    names |= {n.step: f"step {n.step}" + f" ({n.label})" * bool(n.label) for n in graph.kept}
    edges = [
        f"{names[edge.earlier]} → {names[edge.later]}: {edge.label}"
        for node in graph.kept
        for edge in node.edges
        if edge.carries and edge.later in names
    ]
    yield from _first("Travel", edges, _MOST_EDGES)
    if graph.pruned:
        yield "Pruned", ", ".join(f"step {node.step}" for node in graph.pruned)
    if graph.left_out:
        yield "Note", graph.left_out


def _vote(poll: Poll) -> Iterator[Line]:
    for place, ballot in enumerate(poll.ballots):
        where = "no step" if ballot.step is None else f"step {ballot.step}"
        weight = "not counted" if ballot.uncounted else f"{ballot.confidence:.2f}"
        yield "" if place else "Vote", f"{_opening(ballot.voter)}: {where}, {weight}"
    sums = [f"step {each.step} ({each.agent}) {each.total:.2f}" for each in poll.sums]
    yield "Sums", "; ".join(sums) or "No ballot could be counted."


def _first(label: str, texts: Sequence[str], most: int) -> Iterator[Line]:
    more = [f"and {len(texts) - most:,} more"] * (len(texts) > most)
    yield from (("" if n else label, text) for n, text in enumerate([*texts[:most], *more]))


def _opening(text: str, characters: int = 160) -> str:
    return text if len(text) <= characters else f"{text[:characters].rstrip()}…"


def _paragraph(label: str, text: str) -> str:
    return textwrap.fill(
        harmless(" ".join(text.split())),
        width=max(min(shutil.get_terminal_size().columns, _WIDEST), 40),
        initial_indent=label.ljust(_LABEL),
        subsequent_indent=" " * _LABEL,
    )
