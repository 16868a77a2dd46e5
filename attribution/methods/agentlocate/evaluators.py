"""Stage 2: three evaluators read the log and the hypothesis. None sees another's answer."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, FiniteFloat

from attribution.findings import Ballot, Quotation
from attribution.labels import PredictedStep
from attribution.llm import estimate_tokens, fence
from attribution.methods.blinding import Case
from attribution.methods.estimates import Estimate
from attribution.methods.excerpts import largest, shortened
from attribution.methods.inquiry import Inquiry, Unanswered
from attribution.methods.prompts import Prompt, StepNumber
from attribution.methods.quoting import quotation
from attribution.methods.tournament import choose, cost_of_choosing
from attribution.methods.transcript import Transcript

_HYPOTHESIS_TOKENS = 160
_REPLY_TOKENS = 130


# The order of the fields is the order in which each evaluator thinks.
class _Neutral(BaseModel):
    reason: str
    step: StepNumber
    agent: str
    ideal_action: str
    confidence: FiniteFloat


class _Terse(BaseModel):
    step: StepNumber
    agent: str
    reason: str
    ideal_action: str
    confidence: FiniteFloat


class _QuoteFirst(BaseModel):
    quote: str
    reason: str
    step: StepNumber
    agent: str
    ideal_action: str
    confidence: FiniteFloat


_Answer = _Neutral | _Terse | _QuoteFirst

PROMPTS: dict[str, Prompt[Any]] = {
    "neutral": Prompt.read("neutral", _Neutral, __package__),
    "terse": Prompt.read("terse", _Terse, __package__),
    "quote-first": Prompt.read("quote_first", _QuoteFirst, __package__),
}


@dataclass(frozen=True)
class Opinion:
    ballot: Ballot
    ideal_action: str = ""


def evaluate(inquiry: Inquiry, hypothesis: PredictedStep | None) -> list[Opinion]:
    """Each ballot goes to the inquiry as it is cast."""
    transcript, claim = _transcript(inquiry), _fenced(hypothesis)
    opinions = []
    for voter in PROMPTS:
        opinions.append(_opinion(inquiry, transcript, voter, claim))
        inquiry.ballots.append(opinions[-1].ballot)
    return opinions


def cost_of_evaluating(inquiry: Inquiry) -> Estimate:
    return cost_of_choosing(inquiry, _transcript(inquiry), _REPLY_TOKENS) * len(PROMPTS)


def _transcript(inquiry: Inquiry) -> Transcript:
    return inquiry.transcript(*PROMPTS.values(), reserved=_HYPOTHESIS_TOKENS)


def _fenced(hypothesis: PredictedStep | None) -> str:
    """Without the judge's confidence, which would only anchor the evaluators' own."""
    if hypothesis is None:
        return fence("hypothesis", None)
    step, texts = hypothesis.step, {"agent": hypothesis.agent or "", "reason": hypothesis.reason}

    def cut(characters: int) -> str:
        return fence("hypothesis", {"step": step, **shortened(texts, characters)})

    return cut(largest(range(0, 800, 8), lambda n: estimate_tokens(cut(n)) < _HYPOTHESIS_TOKENS))


def _opinion(inquiry: Inquiry, transcript: Transcript, voter: str, claim: str) -> Opinion:
    def ask(log: str) -> _Answer:
        answer: _Answer = inquiry.ask(PROMPTS[voter], f"{log}\n{claim}")
        return answer

    try:
        answer = choose(inquiry, transcript, ask, f"{voter} window")
    except Unanswered as unanswered:
        unanswered.raise_if_unserved()
        return Opinion(Ballot(voter=voter, uncounted=f"No usable reply: {unanswered}."))
    quoted = (_located(inquiry.case, answer),) if isinstance(answer, _QuoteFirst) else ()
    ballot = Ballot(
        voter=voter,
        step=answer.step,
        agent=answer.agent.strip() or None,
        confidence=inquiry.confidence(answer.confidence),
        reason=answer.reason.strip(),
        quotations=tuple(each for each in quoted if each.text),
        uncounted=_flaw(inquiry, answer, quoted),
    )
    return Opinion(ballot, answer.ideal_action.strip())


def _located(case: Case, answer: _QuoteFirst) -> Quotation:
    """In the blamed step, or else in the nearest that has it: a fault may show only later."""
    nearest = sorted(range(len(case.steps)), key=lambda step: abs(step - answer.step))
    found = (each for step in nearest if (each := quotation(case, step, answer.quote)).found)
    return next(found, quotation(case, answer.step, answer.quote))


def _flaw(inquiry: Inquiry, answer: _Answer, quoted: tuple[Quotation, ...]) -> str:
    if answer.step not in inquiry.steps:
        return f"The log has no step {answer.step}."
    if not 0 <= answer.confidence <= 1:
        return "Its confidence is outside 0 to 1."
    if answer.confidence == 0:
        return "It has no confidence in its answer."
    if not all(each.found for each in quoted):
        return "Its quotation is in no step of the log."
    return ""
