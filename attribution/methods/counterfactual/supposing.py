"""The stages that stand at one step and may not look past it: a better action, and its sequel."""

from pydantic import BaseModel

from attribution.llm import estimate_tokens, fence
from attribution.methods.excerpts import largest, shortened
from attribution.methods.inquiry import Inquiry
from attribution.methods.prompts import Prompt

_PACKAGE = "attribution.methods.counterfactual"
_TEXT_TOKENS = 250
"""Kept in each prompt for the model's own earlier words."""


class _Action(BaseModel):
    better_action: str


class Sequel(BaseModel):
    what_follows: str
    succeeds: bool


ACTION = Prompt.read("action", _Action, _PACKAGE)
IMAGINING = Prompt.read("imagining", Sequel, _PACKAGE)


class Supposer:
    """Its prompts hold neither a later step nor the team's answer."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._transcript = inquiry.transcript(
            ACTION, IMAGINING, unfolding=True, reserved=_TEXT_TOKENS
        )

    def better_action(self, step: int, suspicion: str) -> str:
        material = self._material(step, {"suspicion": suspicion})
        return self._inquiry.ask(ACTION, material).better_action.strip()

    def imagine(self, step: int, action: str) -> Sequel:
        """It is not told the suspicion, which was written with hindsight."""
        return self._inquiry.ask(IMAGINING, self._material(step, {"action": action}))

    def tokens(self, step: int) -> int:
        return self._transcript.tokens(range(step + 1))

    def _material(self, step: int, words: dict[str, str]) -> str:
        def fits(characters: int) -> bool:
            return estimate_tokens(fence("", shortened(words, characters))) <= _TEXT_TOKENS

        kept = shortened(words, largest(range(8 * _TEXT_TOKENS), fits))
        if kept != words:
            self._inquiry.note("A long reason or action was shortened for the model to read.")
        shown = self._transcript.up_to(step)
        return self._transcript.show(shown, {"step": step, **kept}, focus=step)
