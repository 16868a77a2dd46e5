"""Choosing one step of a log that may not fit the model's context.

Each window puts a step forward, and those are judged together.
"""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Protocol, TypeVar

from attribution.methods.estimates import Estimate
from attribution.methods.inquiry import Inquiry
from attribution.methods.transcript import Transcript


class _Choice(Protocol):
    step: int
    reason: str


Choice = TypeVar("Choice", bound=_Choice)


def choose(
    inquiry: Inquiry, transcript: Transcript, ask: Callable[[str], Choice], stage: str = "window"
) -> Choice:
    """`ask` is given the steps as shown. Each window's choice is evidence of that `stage`."""
    windows = transcript.windows(inquiry.steps)
    if len(windows) > 1:
        inquiry.note(
            f"The log was read in {len(windows):,} windows to fit the model's context, "
            "and the steps that they put forward were judged together."
        )
    while len(windows) > 1:
        choices, candidates = [], []
        for window in windows:
            choice = ask(transcript.show(window))
            inquiry.found(stage, (choice.step,), choice.reason)
            choices.append(choice)
            if choice.step in window:
                candidates.append(choice)
            else:
                inquiry.note(
                    "A window named a step that it was not shown, which was not put forward."
                )
        if not candidates:
            inquiry.note("No window put a step forward, so the first window's answer stands.")
        if len(candidates) <= 1:
            return (candidates or choices)[0]
        windows = transcript.windows([choice.step for choice in candidates])
    return ask(transcript.show(windows[0]))


def cost_of_choosing(inquiry: Inquiry, transcript: Transcript, reply_tokens: int) -> Estimate:
    likely = _rounds(transcript, inquiry.steps)
    windows = transcript.windows(inquiry.steps)
    later = _most_later_calls(len(windows), transcript.fewest_in_a_window())
    worst = [*map(transcript.tokens, windows), *[transcript.tokens(inquiry.steps)] * later]
    return Estimate.of(likely, reply_tokens).at_most(Estimate.of(worst, reply_tokens))


def _rounds(transcript: Transcript, steps: Sequence[int]) -> list[int]:
    """The size of each prompt, if every window puts its middle step forward."""
    windows = transcript.windows(steps)
    prompts = [transcript.tokens(window) for window in windows]
    if len(windows) == 1:
        return prompts
    return prompts + _rounds(transcript, [window[len(window) // 2] for window in windows])


def _most_later_calls(candidates: int, in_a_window: int) -> int:
    calls = 0
    while candidates > 1:
        candidates = ceil(candidates / in_a_window)
        calls += candidates
    return calls
