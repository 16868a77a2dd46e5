"""Ranks the steps with trained weights, and says which features were behind each pick."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import JsonValue

from attribution.findings import Factor
from attribution.intervals import Floats
from attribution.labels import PredictedStep
from attribution.methods.estimates import Estimate
from attribution.methods.inquiry import Inquiry
from attribution.methods.method import Method
from attribution.methods.ranker.features import FEATURES, table_of
from attribution.methods.ranker.scorer import Scorer, picks
from attribution.methods.ranker.stored import FILE, LARGEST, NAME, Weights
from attribution.methods.settings import Settings
from attribution.methods.weights import MANIFEST, read_manifest

HELD_OUT = (
    "This task was among the training logs, so it was scored by a model that was trained, "
    "tuned and calibrated without it."
)
ENTANGLED = (
    "This log has the task id of one training task and the text of another. Every model saw one "
    "of them, so none ranked it. Train again with this log among the others."
)
UNLIKE = "This log is unlike the training logs, so the picks have no confidence and may be poor."
_RAISING, _LOWERING, _IN_REASON = 5, 2, 3


class Ranker(Method):
    name = NAME
    summary = "Ranks steps by what it learned from labelled logs, with no model."
    needs_model = False

    def __init__(self, weights: Weights | None = None) -> None:
        self._weights = weights
        self.needs_weights = weights is None

    def with_weights(self, folder: Path) -> "Ranker":
        if FILE not in read_manifest(folder, NAME).files:
            raise ValueError(f"{folder / MANIFEST}: does not list {FILE}.")
        with (folder / FILE).open("rb") as stream:
            content = stream.read(LARGEST + 1)
        try:
            return Ranker(Weights.loads(content))
        except ValueError as failure:
            raise ValueError(f"{folder / FILE}: {failure}") from None

    @property
    def equipment(self) -> dict[str, JsonValue]:
        return {"weights": self._weights.digest} if self._weights else {}

    def cautions(self, settings: Settings, samples: int) -> list[str]:
        cautions = {
            "The ranker gives the same answer every time, so one sample is enough.": samples > 1,
            "The ranker learned from full steps, so its confidence may be off on outputs alone.": (
                settings.view != "full"
            ),
            "The ranker never reads the expected answer.": settings.show_expected_answer,
        }
        return [text for text, applies in cautions.items() if applies]

    def estimate(self, inquiry: Inquiry) -> Estimate:
        return Estimate()

    def diagnose(self, inquiry: Inquiry) -> Sequence[PredictedStep]:
        if (scorer := self._scorer(inquiry)) is None:
            return []
        table = table_of(inquiry.case)
        parts = scorer.contributions(table)
        scores = parts.sum(axis=1)
        # What is the same for every step, such as the log's size, explains no choice among them.
        telling = np.ptp(table, axis=0) > 0
        confidences = scorer.confidences(scores)
        if unlike := scorer.domain.unlike(table):
            ways = ", ".join(unlike[:_IN_REASON])
            inquiry.note(f"{UNLIKE} Averaged over its steps, {ways} than in the nearest one.")
        return [
            PredictedStep(
                step=step,
                agent=inquiry.case.steps[step].agent,
                confidence=None if unlike else round(confidences[step], 4),
                reason=_reason(factors := _factors(table[step], parts[step], telling)),
                factors=(*factors, _rest(scores[step], factors)),
            )
            for step in picks(scores)
        ]

    def _scorer(self, inquiry: Inquiry) -> Scorer | None:
        if (weights := self._weights) is None:
            raise ValueError("ranker needs weights. Make them with `rashomon train`.")
        folds = {weights.folds[key] for key in inquiry.task_keys if key in weights.folds}
        if not folds:
            return weights.whole
        if len(folds) > 1:
            inquiry.note(ENTANGLED)
            return None
        inquiry.note(HELD_OUT)
        return weights.without[folds.pop()]


def _factors(values: Floats, parts: Floats, telling: NDArray[np.bool_]) -> list[Factor]:
    factors = [
        Factor(name=feature.name, text=feature.say(value), weight=round(weight, 4))
        for feature, value, weight, tells in zip(FEATURES, values, parts[:-1], telling, strict=True)
        if tells
    ]
    amount = "little" if parts[-1] > 0 else "much"
    earlier = f"comparatively {amount} suspicion falls on earlier steps"
    factors.append(Factor(name="earlier suspects", text=earlier, weight=round(parts[-1], 4)))
    factors.sort(key=lambda factor: -factor.weight)
    raising = [each for each in factors[:_RAISING] if each.weight > 0]
    return raising + [each for each in factors[-_LOWERING:] if each.weight < 0]


def _rest(score: float, shown: Sequence[Factor]) -> Factor:
    weight = round(score - sum(factor.weight for factor in shown), 4)
    return Factor(name="others", text="all the other features together", weight=weight)


def _reason(factors: Sequence[Factor]) -> str:
    if raising := [factor.text for factor in factors if factor.weight > 0][:_IN_REASON]:
        return f"What most raised its rank: {'; '.join(raising)}."
    return "No feature raises it above the log's other steps."
