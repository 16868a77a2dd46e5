"""The stages in order: candidates, a better action for each, its tries, and the ranking."""

from pydantic import Field, JsonValue

from attribution.findings import Check
from attribution.labels import PredictedStep
from attribution.methods.counterfactual import candidates, supposing
from attribution.methods.counterfactual.candidates import Suspect
from attribution.methods.counterfactual.replaying import Repair, Replay, Replayer
from attribution.methods.counterfactual.supposing import Supposer
from attribution.methods.counterfactual.tries import Tally, ranked, tally
from attribution.methods.estimates import Estimate
from attribution.methods.inquiry import Inquiry, Unanswered
from attribution.methods.method import Method
from attribution.methods.quoting import quotation
from attribution.methods.settings import Options, Settings

_REPLY_TOKENS = 80


class CounterfactualOptions(Options):
    candidates: int = Field(
        3, ge=1, le=20, title="Candidates", description="The most steps to repair, one at a time."
    )
    tries: int = Field(
        3, ge=1, le=20, title="Tries", description="How often each repaired run is tried."
    )


class Counterfactual(Method):
    """With `replay`, the tries are real, and `control` adds as many with nothing repaired."""

    name = "counterfactual"
    summary = "Repairs each suspect step, and ranks them by how often the run then succeeds."
    prompts = (candidates.PROMPT, supposing.ACTION, supposing.IMAGINING)
    options = CounterfactualOptions

    def __init__(self, replay: Replay | None = None, *, control: bool = True) -> None:
        self._replayer = None if replay is None else Replayer(replay)
        self._control = control

    @property
    def equipment(self) -> dict[str, JsonValue]:
        return {"outcomes": "replayed" if self._replayer else "imagined"}

    def diagnose(self, inquiry: Inquiry) -> list[PredictedStep]:
        options = CounterfactualOptions.model_validate(inquiry.settings.options)
        suspects = candidates.candidates(inquiry, options.candidates)
        if not suspects:
            inquiry.note("The model named no step to repair.")
            return []
        for suspect in suspects:
            inquiry.found("candidate", (suspect.step,), suspect.reason)
        supposer = Supposer(inquiry)
        actions = _better_actions(inquiry, supposer, suspects)
        remark = self._unrepaired(inquiry, min(actions), options.tries) if actions else ""
        tallies = {
            step: self._repaired(inquiry, supposer, step, action, options.tries)
            for step, action in actions.items()
        }
        _sum_up(inquiry, list(tallies.values()))
        blamed = []
        for suspect in suspects:
            step, check = suspect.step, Check(standing="unverified", text=_NO_ACTION)
            if tried := tallies.get(step):
                check = tried.check(replayed=self._replayer is not None, remark=remark)
            quotes = [suspect.quote] if suspect.quote.strip() else []
            blamed.append(
                PredictedStep(
                    step=step,
                    agent=inquiry.case.steps[step].agent,
                    confidence=tried.rate if tried else None,
                    reason=suspect.reason.strip(),
                    ideal_action=actions.get(step, ""),
                    quotations=tuple(quotation(inquiry.case, step, text) for text in quotes),
                    check=check,
                )
            )
        return ranked(blamed)

    def estimate(self, inquiry: Inquiry) -> Estimate:
        """Candidates are likely to lie halfway, and at worst last. Replays are not model calls."""
        options = CounterfactualOptions.model_validate(inquiry.settings.options)
        whole, supposer = inquiry.transcript(candidates.PROMPT), Supposer(inquiry)
        windows = [whole.tokens(window) for window in whole.windows(inquiry.steps)]
        most, last = min(options.candidates, len(inquiry.steps)), inquiry.steps[-1]
        calls = most * (1 if self._replayer else 1 + options.tries)
        seeking = Estimate.of(windows, most * _REPLY_TOKENS)
        likely, worst = (
            seeking + Estimate.of([supposer.tokens(step)] * calls, _REPLY_TOKENS)
            for step in (last // 2, last)
        )
        return likely.at_most(worst)

    def cautions(self, settings: Settings, samples: int) -> list[str]:
        """Imagined tries are samples too."""
        tries = CounterfactualOptions.model_validate(settings.options).tries
        return super().cautions(settings, samples if self._replayer else max(samples, tries))

    def _repaired(
        self, inquiry: Inquiry, supposer: Supposer, step: int, action: str, tries: int
    ) -> Tally:
        def succeeds(attempt: int) -> bool:
            if self._replayer:
                repair = Repair(log=inquiry.log_id, step=step, action=action, attempt=attempt)
                return self._replayer.succeeds(repair)
            sequel = supposer.imagine(step, action)
            stage = "imagined success" if sequel.succeeds else "imagined failure"
            inquiry.found(stage, (step,), sequel.what_follows)
            return sequel.succeeds

        tried = tally(succeeds, tries)
        if tried.lost:
            inquiry.note(f"Step {step}: {tried.losses}")
        return tried

    def _unrepaired(self, inquiry: Inquiry, step: int, tries: int) -> str:
        """A flaky system recovers by chance, and would make any repair look good."""
        replayer = self._replayer
        if replayer is None or not self._control:
            return ""

        def succeeds(attempt: int) -> bool:
            repair = Repair(log=inquiry.log_id, step=step, action=None, attempt=attempt)
            return replayer.succeeds(repair)

        control = tally(succeeds, tries)
        if control.lost:
            inquiry.note(f"The unrepaired run: {control.losses}")
        if not control.outcomes:
            return "The unrepaired run could not be tried."
        remark = f"Unrepaired from step {step}, it succeeded in {control.score}."
        inquiry.found("control", (step,), remark)
        if control.rate:
            inquiry.note(
                f"The run succeeded in {control.score} with no repair, "
                "so a recovery may be chance. Only a higher rate speaks for a step."
            )
        return remark


_NO_ACTION = "The model gave no better action, so nothing was tried."


def _better_actions(
    inquiry: Inquiry, supposer: Supposer, suspects: list[Suspect]
) -> dict[int, str]:
    """One unusable reply costs its own candidate. If all are, the sample fails."""
    actions, unusable = {}, []
    for suspect in suspects:
        try:
            if action := supposer.better_action(suspect.step, suspect.reason):
                actions[suspect.step] = action
        except Unanswered as unanswered:
            unanswered.raise_if_unserved()
            inquiry.note(f"Step {suspect.step} has no better action: {unanswered}")
            unusable.append(unanswered)
    if len(unusable) == len(suspects):
        raise unusable[0]
    return actions


def _sum_up(inquiry: Inquiry, tallies: list[Tally]) -> None:
    if not any(each.outcomes for each in tallies):
        for loss in (loss for each in tallies for loss in each.lost):
            if isinstance(loss, Unanswered):
                raise loss
        inquiry.note("No repair could be tried, so the candidates stand in the log's order.")
    elif not any(each.rate for each in tallies):
        inquiry.note("No repair recovered the run, so none of these is shown to be its cause.")
