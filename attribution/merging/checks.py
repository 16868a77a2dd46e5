"""What code can verify of a model's merge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from attribution.labels import Point
from attribution.merging.context import Context
from attribution.merging.literals import comparable, numbers, quotations, urls
from attribution.merging.prompt import Sources


class Fault(Enum):
    """The values go into notes, so they repeat nothing that the model wrote."""

    UNCITED = "the merge left out someone's view"
    UNSOURCED = "the merge made a point without a source"
    INVENTED = "the merge added a number, URL or quotation"


@dataclass(frozen=True)
class Problem:
    fault: Fault
    advice: str
    """What the model is told on its second try."""


def check(points: Sequence[Point], sources: Sources, context: Context) -> list[Problem]:
    """Check one part of a merge, whose points cite ids."""
    log = "\n".join(f"{step.step}\n{step.agent}\n{step.text}" for step in context.excerpts)
    problems: list[Problem] = []
    for label in sources:
        if not any(label in point.sources for point in points):
            problems.append(Problem(Fault.UNCITED, f"No point cites {label}."))
    for point in points:
        if not point.sources or not set(point.sources) <= set(sources):
            advice = f"The point {_brief(point.text)} must cite ids among {', '.join(sources)}."
            problems.append(Problem(Fault.UNSOURCED, advice))
        else:
            cited = "\n".join(sources[label].text for label in point.sources)
            problems.extend(_invented(point.text, f"{cited}\n{log}"))
    return problems


def _invented(text: str, evidence: str) -> Iterator[Problem]:
    known, quotable = {*numbers(evidence), *urls(evidence)}, comparable(evidence)
    unknown = [literal for literal in (*numbers(text), *urls(text)) if literal not in known]
    unknown += [quote for quote in quotations(text) if comparable(quote) not in quotable]
    for literal in dict.fromkeys(unknown):
        advice = f"{_brief(literal)} is neither in the texts that its point cites nor in the log."
        yield Problem(Fault.INVENTED, advice)


def _brief(text: str) -> str:
    return f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”"
