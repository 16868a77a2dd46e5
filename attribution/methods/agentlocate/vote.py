"""Stage 3: the confidence-weighted vote. A location is a step with the agent blamed for it."""

from collections.abc import Sequence
from decimal import Decimal

from attribution.counting import counted
from attribution.findings import Check
from attribution.labels import PredictedStep
from attribution.methods.agentlocate.evaluators import Opinion
from attribution.methods.blinding import Case
from attribution.scoring.keys import plain_agent

_Location = tuple[int, str]


def ranked(
    case: Case, hypothesis: PredictedStep | None, opinions: Sequence[Opinion]
) -> list[PredictedStep]:
    """Each step once. Ours: ties go to more voters, then the judge's choice, then the earlier."""
    backers: dict[_Location, list[Opinion]] = {}
    for opinion in opinions:
        ballot = opinion.ballot
        if not ballot.uncounted and (location := _location(case, ballot.step, ballot.agent)):
            backers.setdefault(location, []).append(opinion)
    if not backers:
        return unverified(hypothesis, "There was no valid vote, so the judge's choice stands.")
    judged = _location(case, hypothesis.step, hypothesis.agent) if hypothesis else None
    order = sorted(
        backers, key=lambda at: (-_weight(backers[at]), -len(backers[at]), at != judged, at)
    )
    votes = sum(map(len, backers.values()))
    entries = [
        _entry(at, backers[at], votes, won=at == order[0], judged=at == judged) for at in order
    ]
    for entry in unverified(hypothesis, "The judge's choice, for which no evaluator voted."):
        entries.append(entry.model_copy(update={"confidence": 0.0}))  # its share of the vote
    firsts: dict[int | None, PredictedStep] = {}
    for entry in entries:
        firsts.setdefault(entry.step, entry)
    return list(firsts.values())


def unverified(hypothesis: PredictedStep | None, why: str) -> list[PredictedStep]:
    check = Check(standing="unverified", text=why)
    return [hypothesis.model_copy(update={"check": check})] if hypothesis else []


def known_agent(case: Case, step: int, name: str | None) -> str:
    """As the log spells it. A name that the log lacks means the speaker, and splits no vote."""
    speaker = case.steps[step].agent
    names = [speaker, *(each.agent for each in case.steps), *(each.name for each in case.agents)]
    return next((each for each in names if plain_agent(each) == plain_agent(name or "")), speaker)


def _location(case: Case, step: int | None, agent: str | None) -> _Location | None:
    if step is None or not 0 <= step < len(case.steps):
        return None
    return step, known_agent(case, step, agent)


def _weight(opinions: Sequence[Opinion]) -> Decimal:
    """In decimals, so that 0.1 and 0.2 tie with 0.3."""
    return sum((Decimal(str(each.ballot.confidence)) for each in opinions), Decimal())


def _entry(
    at: _Location, backers: Sequence[Opinion], votes: int, *, won: bool, judged: bool
) -> PredictedStep:
    surest = sorted(backers, key=lambda each: -_weight([each]))
    weight = _weight(backers)
    text = (
        f"{'Won' if won else 'Outvoted'} with {len(backers)} of {counted(votes, 'valid vote')} "
        f"and a summed confidence of {weight:.2f}. "
        f"It was {'also' if judged else 'not'} the judge's choice."
    )
    seconded = won and len(backers) + judged > 1
    return PredictedStep(
        step=at[0],
        agent=at[1],
        confidence=round(float(weight / votes), 4),
        reason=next((each.ballot.reason for each in surest if each.ballot.reason), ""),
        ideal_action=next((each.ideal_action for each in surest if each.ideal_action), ""),
        quotations=tuple(quoted for each in backers for quoted in each.ballot.quotations),
        check=Check(standing="verified" if seconded else "unverified", text=text),
    )
