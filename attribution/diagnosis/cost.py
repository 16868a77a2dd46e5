"""What a diagnosis took. A failed sample was paid for, so it counts."""

from collections.abc import Sequence

from attribution.counting import counted
from attribution.labels import Prediction, Usage
from attribution.scoring.cost import COSTS, spent
from attribution.values import Value


class DiagnosisCost(Value):
    """A figure is null unless every sample records it."""

    calls: int | None
    tokens: int | None
    seconds: float | None
    text: str


def cost_of(samples: Sequence[Prediction]) -> DiagnosisCost:
    if samples and all(map(_called_no_model, samples)):
        return DiagnosisCost(calls=0, tokens=0, seconds=None, text="No model was called")
    tokens, calls, seconds = (spent(samples, what) or None for what in COSTS)
    parts = [
        counted(int(calls), "call") if calls else "calls not recorded",
        counted(int(tokens), "token") if tokens else "tokens not recorded",
        _time(seconds) if seconds else "seconds not recorded",
    ]
    text = " · ".join(parts) if calls or tokens or seconds else "Not recorded"
    return DiagnosisCost(calls=calls, tokens=tokens, seconds=seconds, text=text)


def _called_no_model(sample: Prediction) -> bool:
    origin = sample.origin
    needs_none = origin is not None and bool(origin.method) and not origin.model
    return sample.usage == Usage() and (needs_none or sample.failure == "too_long")


def _time(seconds: float) -> str:
    return "under 0.1 s in calls" if seconds < 0.1 else f"{seconds:,.1f} s in calls"
