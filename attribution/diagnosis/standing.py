"""How sure a method is of a step, and how far that was tested, in words that never overstate."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from attribution.findings import Check
from attribution.labels import PredictedStep, Prediction
from attribution.values import Value

Kind = Literal["stated", "samples", "calibrated", "recovery", "vote"]
Standing = Literal["replayed", "verified", "imagined", "unverified"]

_KINDS: dict[Kind, tuple[str, str]] = {
    "stated": ("stated confidence", "This is the method's own word, not a measured chance."),
    "samples": ("share of samples", "How many samples name the step. They can all be wrong."),
    "calibrated": (
        "calibrated confidence",
        "Fitted to how often such picks were right in training. It holds only for similar logs.",
    ),
    "recovery": ("recovery rate", "The share of the tries that succeeded with the step repaired."),
    "vote": (
        "weight of the vote",
        "Its voters' stated confidences, summed and divided by all votes: not a measured chance.",
    ),
}
_STANDINGS: dict[Standing, str] = {
    "replayed": "The system was really run again with this step repaired.",
    "verified": "The method's own second reading upheld it. Nothing was run.",
    "imagined": "A model guessed how the run would go with this step repaired. Nothing was run.",
    "unverified": "No check upheld it.",
}
_UNCHECKED = "Nothing put it to the test."


class Sureness(Value):
    value: float
    kind: Kind
    text: str
    meaning: str


class Testing(Value):
    standing: Standing
    title: str
    meaning: str
    samples: int = Field(description="Those that name the step and say this.")
    tries: int | None = None
    recoveries: int | None = None
    details: tuple[str, ...] = Field((), description="The method's own words.")


def share_of_samples(votes: int, answered: int) -> Sureness:
    text = f"{votes} of {answered} samples"
    return Sureness(value=votes / answered, kind="samples", text=text, meaning=_KINDS["samples"][1])


def own_confidence(sample: Prediction, entry: PredictedStep) -> Sureness | None:
    if (value := entry.confidence) is None or not 0 <= value <= 1:
        return None
    kind = _kind(sample, entry, value)
    name, meaning = _KINDS[kind]
    if kind == "recovery" and entry.check and entry.check.standing != "replayed":
        name, meaning = f"imagined {name}", f"{meaning} The tries were a model's guesses."
    share = min(max(value, 0.001), 0.999) if kind == "calibrated" else value
    return Sureness(value=value, kind=kind, text=f"{name} {_percent(share)}", meaning=meaning)


def testings(checks: Sequence[Check | None]) -> tuple[Testing, ...]:
    """One for each standing among the samples, so that the best never speaks for the rest."""
    standings = Counter(check.standing if check else "unverified" for check in checks)
    return tuple(
        _testing(
            standing, [c for c in checks if c and c.standing == standing], samples, len(checks)
        )
        for standing, samples in standings.items()
    )


def _testing(standing: Standing, checks: Sequence[Check], samples: int, of: int) -> Testing:
    title = standing.capitalize() + (f" in {samples} of {of} samples" if samples < of else "")
    counts = [count for check in checks if (count := _counts(check))]
    tries = recoveries = None
    meaning = _STANDINGS[standing] if checks else _UNCHECKED
    if standing in ("replayed", "imagined") and len(counts) == len(checks):
        recoveries, tries = map(sum, zip(*counts, strict=True))
        title += f": {recoveries:,} of {tries:,} {'try' if tries == 1 else 'tries'} recovered"
        meaning += "" if recoveries else " That repair alone did not save the run."
    return Testing(
        standing=standing,
        title=title,
        meaning=meaning,
        samples=samples,
        tries=tries,
        recoveries=recoveries,
        details=dict.fromkeys(check.text for check in checks if check.text).keys(),
    )


def _counts(check: Check) -> tuple[int, int] | None:
    if check.tries and check.recoveries is not None and check.recoveries <= check.tries:
        return check.recoveries, check.tries
    return None


def _kind(sample: Prediction, entry: PredictedStep, value: float) -> Kind:
    counts = _counts(entry.check) if entry.check else None
    if counts and math.isclose(value, counts[0] / counts[1], abs_tol=0.005):
        return "recovery"
    method = sample.origin.method if sample.origin else ""
    if method == "agentlocate" and any(not ballot.uncounted for ballot in sample.ballots):
        return "vote"
    return "calibrated" if method == "ranker" else "stated"


def _percent(share: float) -> str:
    """Rounding must make nothing certain or impossible."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
