"""A first draft of a rule, from one step of a diagnosis."""

from typing import Any

from annotate.labeling import blindness
from annotate.logs import storage
from annotate.logs.models import Log
from annotate.projects.models import Member
from annotate.refusals import NotFound
from annotate.runs import samples
from annotate.runs.models import Run
from attribution.labels import PredictedStep
from attribution.methods.blinding import blind
from attribution.methods.rules.turns import Story, Turn
from attribution.methods.settings import Settings

WHAT = "diagnosis"
_PHRASE_WORDS, _PHRASE_LENGTH = 8, 120


def draft(member: Member, run: Run, row: Log, step: int) -> dict[str, Any]:
    """The fields of a rule that hits this step, for a person to make general."""
    logs = member.project.logs.filter(pk=row.pk)
    blindness.reveal(member, logs, what=WHAT)
    turns = Story(blind(storage.load([row])[0], Settings())).turns
    if step >= len(turns):
        raise NotFound(f"The log has no step {step}.")
    turn = turns[step]
    entries = (entry for sample in samples.each(run, logs) for entry in sample.steps)
    said = next((entry for entry in entries if entry.step == step), PredictedStep(step=step))
    return {
        "name": said.category,
        "when": {
            "agent": turn.step.agent,
            "kind": turn.step.kind,
            "tool": next((call.name for call in turn.step.tool_calls), ""),
            "failed": turn.failed or None,
            "words": _phrases(said, turn)[:1],
        },
        **said.model_dump(include={"reason", "ideal_action", "category"}),
    }


def _phrases(said: PredictedStep, turn: Turn) -> list[str]:
    """A model's quotation may differ from the step in ways that a rule would not forgive."""
    quoted = (each.text for each in said.quotations if each.step == turn.number)
    lines = (line for text in quoted for line in text.strip().splitlines()[:1])
    starts = (" ".join(line.split(" ")[:_PHRASE_WORDS])[:_PHRASE_LENGTH] for line in lines)
    texts = [text.casefold() for text in turn.texts]
    return [start for start in starts if any(start.casefold() in text for text in texts)]
