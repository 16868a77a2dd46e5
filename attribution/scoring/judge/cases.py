"""What there is to judge: the steps that both a run and the people marked."""

from collections.abc import Iterable, Sequence
from typing import Literal

from attribution.labels import GoldLog, Prediction
from attribution.logs import Log, Step
from attribution.pooling import pool
from attribution.scoring.keys import Key, key_from_references
from attribution.values import Value

Aspect = Literal["reason", "ideal_action", "overall"]
ASPECTS: tuple[Aspect, ...] = ("reason", "ideal_action", "overall")

STEPS_EITHER_SIDE = 5


class Explanation(Value):
    reason: str
    ideal_action: str


class Case(Value):
    log: str
    step: int
    task: str
    first_step: int
    """The number of the first of `steps`."""
    steps: tuple[Step, ...]
    people: Explanation
    predicted: Explanation

    @property
    def aspects(self) -> tuple[Aspect, ...]:
        """Those that apply. A text that either side did not give is not a poor one."""
        parts = [p for p in ASPECTS[:2] if getattr(self.people, p) and getattr(self.predicted, p)]
        return (*parts, "overall") if parts else ()


def cases_of(log: Log, samples: Sequence[Prediction]) -> list[Case]:
    """By step. The people's side is the gold of a `GoldLog`, and the references of any other."""
    people = _peoples(log)
    both = sorted((each for each in pool(samples) if each.step in people), key=lambda s: s.step)
    return [
        Case(
            log=log.id,
            step=each.step,
            task=log.task,
            first_step=(first := max(0, each.step - STEPS_EITHER_SIDE)),
            steps=log.steps[first : each.step + STEPS_EITHER_SIDE + 1],
            people=people[each.step],
            predicted=_explanation(each.reasons, each.ideal_actions),
        )
        for each in both
    ]


def _peoples(log: Log) -> dict[int, Explanation]:
    if isinstance(log, GoldLog):
        return {each.step: _explanation([each.reason], [each.ideal_action]) for each in log.gold}
    key = key_from_references(log)
    return {
        step: _explanation(
            (each.reason for each in log.references if each.step == step),
            (each.ideal_action for each in log.references if each.step == step),
        )
        for step in (key.votes if isinstance(key, Key) else ())
    }


def _explanation(reasons: Iterable[str], ideal_actions: Iterable[str]) -> Explanation:
    reason, ideal_action = (
        "\n\n".join(filter(None, map(str.strip, texts))) for texts in (reasons, ideal_actions)
    )
    return Explanation(reason=reason, ideal_action=ideal_action)
