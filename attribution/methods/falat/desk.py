"""Putting a stage's prompt together: steps, beside what the model wrote in earlier stages."""

from collections.abc import Mapping, Sequence
from typing import Any

from attribution.llm import estimate_tokens, fence
from attribution.llm.model import Shape
from attribution.methods.excerpts import largest, shortened
from attribution.methods.inquiry import Inquiry
from attribution.methods.prompts import Prompt

PACKAGE = "attribution.methods.falat"

FINDINGS_SHORTENED = "The model's earlier findings were shortened or left out to fit its context."
TEAM_SHORTENED = "The names of the agents or tools were shortened to fit the model's context."

_MOST_RESERVED = 2000
_QUESTION_TOKENS = 40
"""For a list of steps, which is more than a transcript allows a question."""
_LENGTHS = (60, 90, 130, 200, 300, 450, 700, 1000, 2000, 4000, 16_000)


class Desk:
    """A third of each prompt is kept for findings, so no reply can crowd out the log."""

    def __init__(self, inquiry: Inquiry, prompts: Sequence[Prompt[Any]]) -> None:
        self.inquiry = inquiry
        whole = inquiry.transcript(*prompts)
        self.reserved = min(max(whole.room // 3, 0), _MOST_RESERVED)
        self.transcript = whole.leaving(self.reserved)
        self.background: dict[str, str] = {}
        """The prior and the overview, which every later call gets."""

    def ask(
        self,
        prompt: Prompt[Shape],
        steps: Sequence[int],
        findings: Mapping[str, str],
        *,
        step: int | None = None,
        **question: Sequence[int],
    ) -> Shape:
        """`findings` come most wanted first. More is shown of the `step` in question."""
        asked = None if step is None else {"step": step, **question}
        log = self.transcript.show(steps, asked, focus=step)
        earlier = self._fitted("findings", {**self.background, **findings}, FINDINGS_SHORTENED)
        return self.inquiry.ask(prompt, f"{earlier}\n{log}".strip())

    def ask_before_reading(self, prompt: Prompt[Shape], team: Mapping[str, str]) -> Shape:
        names = self._fitted("team", team, TEAM_SHORTENED)
        return self.inquiry.ask(prompt, f"{self.transcript.briefing()}\n{names}".strip())

    def _fitted(self, label: str, texts: Mapping[str, str], note: str) -> str:
        """Texts lose their middles, and then the last ones are left out."""

        def fits(some: dict[str, str]) -> bool:
            return estimate_tokens(fence(label, some)) <= self.reserved - _QUESTION_TOKENS

        whole = {name: text for name, text in texts.items() if text}
        kept = shortened(whole, largest(_LENGTHS, lambda length: fits(shortened(whole, length))))
        while kept and not fits(kept):
            kept.popitem()
        if kept != whole:
            self.inquiry.note(note)
        return fence(label, kept) if kept else ""
