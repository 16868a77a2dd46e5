"""What code can verify of a model's merge.

Citations alone prove little: a weak model cites every source beside a text that says nothing.
So words are compared too. A sound merge that is refused costs only brevity.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from attribution.labels import Point
from attribution.merging.context import Context
from attribution.merging.literals import comparable, numbers, quotations, urls
from attribution.merging.prompt import Sources
from attribution.merging.vocabulary import sentences, stems, unnumbered

SHARED_WORDS = 1 / 3
"""How much of a text's wording must be found in another for the other to carry it."""


class Fault(Enum):
    """Gravest first. The values go into notes, so they repeat nothing that the model wrote."""

    UNCITED = "left out someone's view"
    DROPPED = "lost part of what someone wrote"
    UNSOURCED = "made a point without a source"
    INVENTED = "added a number, URL or quotation"
    UNSUPPORTED = "strayed from its sources"
    MISCREDITED = "credited someone with another's point"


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
        if citing := [point.text for point in points if label in point.sources]:
            problems.extend(_dropped(label, sources, "\n".join(citing)))
        else:
            problems.append(Problem(Fault.UNCITED, f"No point cites {label}."))
    for point in points:
        if point.sources and set(point.sources) <= set(sources):
            problems.extend(_invented(point, sources, log))
            problems.extend(_unsupported(point, sources))
            problems.extend(_miscredited(point, sources))
        else:
            advice = f"The point {_brief(point.text)} must cite ids among {', '.join(sources)}."
            problems.append(Problem(Fault.UNSOURCED, advice))
    return problems


def _dropped(label: str, sources: Sources, merged: str) -> Iterator[Problem]:
    text, kept = sources[label].text, stems(merged)
    lost = _missing(unnumbered(text), merged)
    # An aside of a word or two, such as "Very wrong.", may go.
    lost += [
        sentence
        for sentence in sentences(text)
        if len(stems(sentence)) > 2 and not _carried(stems(sentence), kept)
    ]
    # What sets a minority view apart is the words that nobody else used.
    own = stems(text) - _words_of(sources.keys() - {label}, sources) or stems(text)
    if not lost and not (_carried(own, kept) if own else comparable(text) in comparable(merged)):
        lost.append(text)
    for passage in lost:
        advice = f"The points that cite {label} must keep {_brief(passage)}, close to its wording."
        yield Problem(Fault.DROPPED, advice)


def _invented(point: Point, sources: Sources, log: str) -> Iterator[Problem]:
    evidence = "\n".join([*(sources[label].text for label in point.sources), log])
    quotable = comparable(evidence)
    unknown = _missing(point.text, evidence)
    unknown += [quote for quote in quotations(point.text) if comparable(quote) not in quotable]
    unknown += [
        label
        for label in sources
        if re.search(rf"\b{label}\b", point.text) and label not in evidence
    ]
    for literal in unknown:
        advice = f"{_brief(literal)} is neither in the texts that its point cites nor in the log."
        yield Problem(Fault.INVENTED, advice)


def _unsupported(point: Point, sources: Sources) -> Iterator[Problem]:
    cited = _words_of(point.sources, sources)
    for sentence in sentences(point.text):
        if not _carried(stems(sentence), cited):
            advice = f"{_brief(sentence)} is not what the texts that it cites say."
            yield Problem(Fault.UNSUPPORTED, advice)


def _miscredited(point: Point, sources: Sources) -> Iterator[Problem]:
    """One person's words under everyone's names would make a minority view look unanimous."""
    said = stems(point.text)
    for label in point.sources:
        words = stems(sources[label].text)
        own = words - _words_of(set(point.sources) - {label}, sources)
        adds_to_it = not own or not own.isdisjoint(said)
        says_it_too = len(words & said) >= len(said) / 2
        if len(point.sources) > 1 and not (adds_to_it or says_it_too):
            advice = f"The point {_brief(point.text)} cites {label}, which does not say that."
            yield Problem(Fault.MISCREDITED, advice)


def _words_of(labels: Iterable[str], sources: Sources) -> set[str]:
    return stems("\n".join(sources[label].text for label in labels))


def _missing(text: str, other: str) -> list[str]:
    """The numbers and URLs of a text that another lacks."""
    known = {*numbers(other), *urls(other)}
    return [item for item in dict.fromkeys([*urls(text), *numbers(text)]) if item not in known]


def _carried(words: set[str], other: set[str]) -> bool:
    return len(words & other) >= SHARED_WORDS * len(words)


def _brief(text: str) -> str:
    return f"“{text[:80]}…”" if len(text) > 80 else f"“{text}”"
