"""What a run's samples on one log say together."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from attribution.labels import Point, PredictedStep, Prediction
from attribution.merging.verbatim import fold
from attribution.values import Value


class PooledStep(Value):
    step: int
    votes: int
    """How many samples name it."""
    rank: int
    """Steps that several samples give equal votes share a rank: 1, 1, 3."""
    confidence: float | None
    """The share of the samples that name it. A lone sample has only its own word, from 0 to 1."""
    agent: str | None
    category: str
    reasons: tuple[str, ...]
    """Verbatim, with duplicates folded."""
    ideal_actions: tuple[str, ...]


def answered(samples: Iterable[Prediction]) -> list[Prediction]:
    """A failed try is no opinion, unlike a sample that found nothing."""
    return [sample for sample in samples if sample.failure is None]


def pool(samples: Sequence[Prediction]) -> tuple[PooledStep, ...]:
    """In the order that is scored. Steps outside the log are among them."""
    samples = answered(samples)
    entries: dict[int, list[PredictedStep]] = {}
    for sample in samples:
        firsts: dict[int, PredictedStep] = {}
        for entry in sample.steps:
            if entry.step is not None:
                firsts.setdefault(entry.step, entry)
        for step, entry in firsts.items():
            entries.setdefault(step, []).append(entry)
    if len(samples) == 1:
        return tuple(
            _pooled(step, [entry], place, _stated(entry.confidence))
            for place, (step, [entry]) in enumerate(entries.items(), start=1)
        )
    order = sorted(entries, key=lambda step: (-len(entries[step]), step))
    votes = [len(entries[step]) for step in order]
    return tuple(
        _pooled(step, entries[step], votes.index(n) + 1, n / len(samples))
        for step, n in zip(order, votes, strict=True)
    )


def disagreement(marked: Sequence[frozenset[int]]) -> float | None:
    """Steps marked by exactly one of a pair, over steps marked by anyone, as a mean over pairs.

    It serves samples and people alike, and is undefined without a pair or without a mark.
    """
    pairs, anyone = list(combinations(marked, 2)), frozenset().union(*marked)
    if not pairs or not anyone:
        return None
    return sum(len(one ^ other) for one, other in pairs) / (len(pairs) * len(anyone))


def marked_by(samples: Sequence[Prediction]) -> list[frozenset[int]]:
    return [
        frozenset(entry.step for entry in sample.steps if entry.step is not None)
        for sample in answered(samples)
    ]


def _pooled(
    step: int, entries: Sequence[PredictedStep], rank: int, confidence: float | None
) -> PooledStep:
    return PooledStep(
        step=step,
        votes=len(entries),
        rank=rank,
        confidence=confidence,
        agent=_commonest(entry.agent for entry in entries),
        category=_commonest(entry.category for entry in entries) or "",
        reasons=_folded(entry.reason for entry in entries),
        ideal_actions=_folded(entry.ideal_action for entry in entries),
    )


def _stated(confidence: float | None) -> float | None:
    return confidence if confidence is not None and 0 <= confidence <= 1 else None


def _commonest(names: Iterable[str | None]) -> str | None:
    given = Counter(name for name in names if name)
    return given.most_common(1)[0][0] if given else None


def _folded(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(point.text for point in fold(Point(text=text, sources=()) for text in texts))
