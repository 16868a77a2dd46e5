"""The stages in order, with an ordinary judge or a tuned one."""

from pathlib import Path

from pydantic import JsonValue

from attribution.labels import PredictedStep
from attribution.llm import Failure, Model
from attribution.methods.agentlocate import evaluators, vote
from attribution.methods.agentlocate.judges import JUDGES, ballot_of
from attribution.methods.agentlocate.local import LocalModel
from attribution.methods.agentlocate.options import LocateOptions, StepwiseOptions
from attribution.methods.agentlocate.trained import METHOD, Trained, require_extra
from attribution.methods.estimates import Estimate
from attribution.methods.inquiry import Inquiry, Unanswered
from attribution.methods.method import Method
from attribution.methods.settings import Settings

_ALONE = "The judge alone: no evaluator was asked."


class AgentLocate(Method):
    name = METHOD
    summary = "A judge proposes a step, and three independent evaluators vote by confidence."
    prompts = (
        *(prompt for judge in JUDGES.values() for prompt in judge.prompts),
        *evaluators.PROMPTS.values(),
    )
    options = LocateOptions

    def __init__(self, trained: Trained | None = None) -> None:
        self._trained = trained
        self._trained_keys = frozenset(trained.record.trained_task_keys if trained else ())
        self.needs_model = trained is None
        if trained and trained.record.judge == "step-by-step":
            self.options = StepwiseOptions

    def with_weights(self, folder: Path) -> "AgentLocate":
        trained = Trained.read(folder)
        require_extra()
        return AgentLocate(trained)

    @property
    def takes_model(self) -> bool:
        return True

    @property
    def own_model(self) -> Model | None:
        return LocalModel.tuned(self._trained) if self._trained else None

    @property
    def equipment(self) -> dict[str, JsonValue]:
        if not self._trained:
            return {}
        return {
            "weights": self._trained.digest,
            "base_model": Path(self._trained.record.base_model).name,
        }

    def diagnose(self, inquiry: Inquiry) -> list[PredictedStep]:
        if inquiry.task_keys & self._trained_keys:
            raise Unanswered(Failure.TRAINED_ON)
        chosen = LocateOptions.model_validate(inquiry.settings.options)
        hypothesis = next(iter(JUDGES[chosen.judge].diagnose(inquiry.with_own_model())), None)
        inquiry.ballots.append(ballot_of(hypothesis))
        if not chosen.evaluators:
            return vote.unverified(hypothesis, _ALONE)
        if not inquiry.has_model:
            inquiry.note("No model was given to play the evaluators, so the judge was alone.")
            return vote.unverified(hypothesis, _ALONE)
        return vote.ranked(inquiry.case, hypothesis, evaluators.evaluate(inquiry, hypothesis))

    def estimate(self, inquiry: Inquiry) -> Estimate:
        if inquiry.task_keys & self._trained_keys:
            return Estimate()
        chosen = LocateOptions.model_validate(inquiry.settings.options)
        judging = JUDGES[chosen.judge].estimate(inquiry.with_own_model())
        if chosen.evaluators and inquiry.has_model:
            return judging + evaluators.cost_of_evaluating(inquiry)
        return judging

    def cautions(self, settings: Settings, samples: int) -> list[str]:
        cautions = super().cautions(settings, samples)
        if not self._trained:
            return cautions
        record = self._trained.record
        differences = {
            f"to judge {record.judge}": self.checked(settings).options["judge"] != record.judge,
            f"on the view {record.view!r}": settings.view != record.view,
            f"{'with' if record.show_expected_answer else 'without'} the expected answer": (
                settings.show_expected_answer != record.show_expected_answer
            ),
            "on another version of its prompt": (
                JUDGES[record.judge].prompt_version != record.prompt_version
            ),
        }
        cautions += [
            f"The judge was tuned {how}, unlike this run, so it may do worse."
            for how, differs in differences.items()
            if differs
        ]
        if samples > 1 and not settings.temperature:
            cautions.append("Without a temperature, a tuned judge says the same in every sample.")
        return cautions
