"""What a method works with during one sample."""

from copy import copy
from typing import Any

from attribution.findings import Ballot, Graph
from attribution.labels import Evidence
from attribution.llm.model import UNSERVED, Failure, Model, Shape
from attribution.methods.blinding import Case
from attribution.methods.prompts import Prompt
from attribution.methods.settings import Settings
from attribution.methods.transcript import Transcript


class Unanswered(Exception):
    """A reply cannot be used, so the sample fails. It is raised so that none can pass for a no."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.describe())
        self.failure = failure

    def raise_if_unserved(self) -> None:
        """A server's error failed the sample when it was met, so it must when it is recalled."""
        if self.failure in UNSERVED:
            raise self


class Inquiry:
    """What it gathers goes into the prediction, also when the sample fails halfway."""

    def __init__(
        self,
        case: Case,
        settings: Settings,
        model: Model | None,
        task_keys: frozenset[str] = frozenset(),
        own_model: Model | None = None,
        log_id: str = "",
    ) -> None:
        self.case, self.settings, self._model = case, settings, model
        self._own_model = own_model
        self.task_keys = task_keys
        """Only for telling whether a method was trained on this task."""
        self.log_id = log_id
        """Only for telling a caller which run to replay. No model may see it."""
        self.ballots: list[Ballot] = []
        self.graph: Graph | None = None
        self.notes: list[str] = []
        self.evidence: list[Evidence] = []

    @property
    def steps(self) -> range:
        return range(len(self.case.steps))

    @property
    def has_model(self) -> bool:
        return self._model is not None

    def with_own_model(self) -> "Inquiry":
        """Asks the method's own model, if it has one. Notes, evidence and ballots are shared."""
        twin = copy(self)
        twin._model = self._own_model or self._model
        return twin

    def transcript(
        self, *prompts: Prompt[Any], unfolding: bool = False, reserved: int = 0
    ) -> Transcript:
        """The case, fitted to the room that the longest prompt and `reserved` tokens leave."""
        instructions = max(prompt.question("").estimate_tokens() for prompt in prompts)
        return Transcript(
            self.case,
            prompt_tokens=self._required_model().budget.prompt_tokens,
            instruction_tokens=instructions + reserved,
            note=self.note,
            unfolding=unfolding,
        )

    def ask(self, prompt: Prompt[Shape], material: str) -> Shape:
        answer = self._required_model().ask(prompt.question(material, self.settings.temperature))
        if isinstance(answer.answer, Failure):
            raise Unanswered(answer.answer)
        return answer.answer

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def found(self, stage: str, steps: tuple[int, ...], text: str) -> None:
        self.evidence.append(Evidence(stage=stage, steps=steps, text=text))

    def confidence(self, stated: float) -> float | None:
        """A 7 could be of ten or of a hundred, so it is dropped and not rescaled."""
        if 0 <= stated <= 1:
            return stated
        self.note("A confidence outside 0 to 1 was left out.")
        return None

    def _required_model(self) -> Model:
        if self._model is None:
            raise TypeError("A method that asks a model must set needs_model.")
        return self._model
