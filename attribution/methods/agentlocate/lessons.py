"""What the judge should have said of a log: by the evaluators' vote, or by the gold."""

from attribution.findings import Ballot
from attribution.labels import GoldLog, Prediction
from attribution.logs import Log
from attribution.methods.agentlocate.vote import known_agent
from attribution.methods.blinding import blind
from attribution.methods.settings import Settings
from attribution.scoring.keys import Key
from attribution.values import Value


class Lesson(Value):
    step: int
    agent: str
    reason: str
    ideal_action: str
    confidence: float
    hypothesis: Ballot | None = None
    feedback: tuple[Ballot, ...] = ()
    doubtful: tuple[int, ...] = ()
    """Steps that anyone blamed, which must not be taught as sound."""

    @property
    def overruled(self) -> int | None:
        """The step that the judge blamed, if the vote went elsewhere."""
        step = self.hypothesis.step if self.hypothesis else None
        return None if step == self.step else step


def from_vote(prediction: Prediction) -> Lesson | None:
    """None without a valid vote, since the judge would then learn only from itself."""
    votes = [ballot for ballot in prediction.ballots if not ballot.uncounted]
    if prediction.failure or not votes or (won := prediction.steps[0]).step is None:
        return None
    hypothesis, *feedback = prediction.ballots
    return Lesson(
        step=won.step,
        agent=won.agent or "",
        reason=won.reason,
        ideal_action=won.ideal_action,
        confidence=round(won.confidence or 0, 2),
        hypothesis=hypothesis,
        feedback=tuple(feedback),
        doubtful=tuple(sorted({ballot.step for ballot in votes if ballot.step is not None})),
    )


def from_gold(log: Log, key: Key) -> Lesson:
    """The earliest target, as the judge is asked for the earliest decisive step."""
    step = min(key.targets)
    labels = log.gold if isinstance(log, GoldLog) else log.references
    label = next(each for each in labels if each.step == step)
    return Lesson(
        step=step,
        agent=known_agent(blind(log, Settings()), step, label.agent),
        reason=label.reason,
        ideal_action=label.ideal_action,
        confidence=round(getattr(label, "consensus", 1.0), 2),
        doubtful=tuple(sorted(key.votes)),
    )
