"""Stage 4: the training set. A prompt is the judge's own, and holds nothing of the answer.

The hypothesis, the feedback and the voted location make the target.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from attribution.llm import Budget, Question
from attribution.methods import all_at_once, step_by_step
from attribution.methods.agentlocate.judges import Mode
from attribution.methods.agentlocate.lessons import Lesson
from attribution.methods.blinding import Case
from attribution.methods.prompts import Prompt
from attribution.methods.transcript import Transcript

_SOUND_STEPS = 2
"""How many a step-by-step judge is taught beside the decisive one. All would drown that one."""
_SOUND = "This step is not the mistake that decided the run."


@dataclass(frozen=True)
class Example:
    question: Question[Any]
    target: str


def examples(
    case: Case, lesson: Lesson, mode: Mode, budget: Budget, length: Callable[[Example], int]
) -> list[Example]:
    """Empty if a target leaves the log no room. `length` counts with the model's tokenizer."""
    make = _whole if mode == "all-at-once" else _unfolding
    room = budget.prompt_tokens
    while room > 0:
        made = list(make(case, lesson, room))
        excess = max(map(length, made)) - budget.context_tokens
        if excess <= 0:
            return made
        room -= max(excess // 2, room // 10, 1)
    return []


def _whole(case: Case, lesson: Lesson, room: int) -> Iterator[Example]:
    transcript = _transcript(case, all_at_once.PROMPT, room)
    [shown] = [each for each in transcript.windows(range(len(case.steps))) if lesson.step in each]
    reason = lesson.reason
    if lesson.overruled is not None and lesson.overruled in shown:
        reason = f"Step {lesson.overruled} may look at fault, but is not decisive. {reason}".strip()
    answer = lesson.model_dump() | {"reason": reason}
    yield _example(all_at_once.PROMPT, transcript.show(shown), answer)


def _unfolding(case: Case, lesson: Lesson, room: int) -> Iterator[Example]:
    """The judge stops at the decisive step, so it is taught no later one."""
    transcript = _transcript(case, step_by_step.PROMPT, room, unfolding=True)
    sound = [step for step in range(lesson.step) if step not in lesson.doubtful]
    Random(case.digest()).shuffle(sound)
    sound.sort(key=lambda step: step != lesson.overruled)
    passed = {"decisive": False, "reason": _SOUND, "ideal_action": ""}
    verdicts = dict.fromkeys(sorted(sound[:_SOUND_STEPS]), passed) | {
        lesson.step: {"decisive": True}
    }
    for step, verdict in verdicts.items():
        material = step_by_step.revealed(transcript, step)
        yield _example(step_by_step.PROMPT, material, lesson.model_dump() | verdict)


def _transcript(case: Case, prompt: Prompt[Any], room: int, unfolding: bool = False) -> Transcript:
    return Transcript(
        case,
        prompt_tokens=room,
        instruction_tokens=prompt.question("").estimate_tokens(),
        note=lambda text: None,
        unfolding=unfolding,
    )


def _example(prompt: Prompt[Any], material: str, answer: dict[str, Any]) -> Example:
    reply = {name: answer[name] for name in prompt.shape.model_fields}
    target = json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
    return Example(prompt.question(material), target)
