"""Counting the tries of a repair, and ranking repairs by them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from attribution.findings import Check
from attribution.labels import PredictedStep
from attribution.methods.counterfactual.replaying import Unplayed
from attribution.methods.inquiry import Unanswered


@dataclass(frozen=True)
class Tally:
    outcomes: tuple[bool, ...] = ()
    lost: tuple[Unplayed | Unanswered, ...] = ()
    """Tries with no outcome. They count neither way."""

    @property
    def rate(self) -> float | None:
        return sum(self.outcomes) / len(self.outcomes) if self.outcomes else None

    @property
    def score(self) -> str:
        return f"{sum(self.outcomes)} of {len(self.outcomes)}"

    @property
    def losses(self) -> str:
        if not self.lost:
            return ""
        causes = "; ".join(dict.fromkeys(str(each).rstrip(".") for each in self.lost))
        asked = len(self.outcomes) + len(self.lost)
        return f"{len(self.lost)} of {asked} tries gave no outcome and do not count ({causes})."

    def check(self, *, replayed: bool, remark: str = "") -> Check:
        if not self.outcomes:
            return Check(standing="unverified", text=self.losses)
        done = (
            f"The system was run again with the better action, and succeeded in {self.score}."
            if replayed
            else f"A model imagined the rest with the better action, and saw success in "
            f"{self.score}. Nothing was run."
        )
        return Check(
            standing="replayed" if replayed else "imagined",
            text=" ".join(filter(None, (done, self.losses, remark))),
            tries=len(self.outcomes),
            recoveries=sum(self.outcomes),
        )


def tally(succeeds: Callable[[int], bool], tries: int) -> Tally:
    outcomes: list[bool] = []
    lost: list[Unplayed | Unanswered] = []
    for attempt in range(tries):
        try:
            outcomes.append(succeeds(attempt))
        except Unplayed as loss:
            lost.append(loss)
        except Unanswered as loss:
            loss.raise_if_unserved()
            lost.append(loss)
    return Tally(tuple(outcomes), tuple(lost))


def ranked(steps: Iterable[PredictedStep]) -> list[PredictedStep]:
    """By recovery rate, then the earlier. An untried step stands above one that never recovered."""
    return sorted(
        steps, key=lambda each: (-(each.confidence or 0), each.confidence == 0, each.step or 0)
    )
