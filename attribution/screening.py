"""Compares a candidate's marks with a key. The measures inform a person, and decide nothing."""

from collections.abc import Collection, Sequence
from typing import Literal

from pydantic import Field

from attribution.values import Statistic, Value

__all__ = ["NEAR", "Match", "Measures", "Outcome", "match", "measure"]

NEAR = 2
"""How many steps from a key step a near miss may be."""

Outcome = Literal["found", "near_miss", "missed", "extra", "accepted"]
_Pairs = tuple[tuple[int, int], ...]


class Match(Value):
    """A key step, a mark, or one of each."""

    outcome: Outcome
    key_step: int | None = None
    marked_step: int | None = None
    accepted: bool = Field(False, description="A reviewer took the mark for a valid perspective.")


class Measures(Value):
    key_steps: int
    marks: int
    found: int
    near_misses: int
    missed: int
    extra: int
    accepted: int = Field(description="Accepted marks, those that are near misses included.")
    key_credit: Statistic = Field(description="Found, and half the near misses, over key steps.")
    mark_credit: Statistic = Field(
        description="Found, accepted, and half the other near misses, over marks."
    )


def match(
    key: Collection[int], marked: Collection[int], accepted: Collection[int] = ()
) -> list[Match]:
    """Every key step and every mark of one log, once each, in the order of the log.

    Pairing ignores what is accepted, so that accepting a mark can never cost credit.
    """
    wanted, given, valid = set(key), set(marked), set(accepted)
    near = _near_pairs(sorted(wanted - given), given - wanted)
    matches = [Match(outcome="found", key_step=step, marked_step=step) for step in wanted & given]
    matches += [
        Match(outcome="near_miss", key_step=step, marked_step=mark, accepted=mark in valid)
        for step, mark in near.items()
    ]
    matches += [Match(outcome="missed", key_step=step) for step in wanted - given - set(near)]
    matches += [
        Match(
            outcome="accepted" if mark in valid else "extra",
            marked_step=mark,
            accepted=mark in valid,
        )
        for mark in given - wanted - set(near.values())
    ]
    return sorted(matches, key=_place)


def measure(matches: Sequence[Match]) -> Measures:
    """Of one log's matches, or of several logs' together."""
    outcomes = [each.outcome for each in matches]
    found, near = outcomes.count("found"), outcomes.count("near_miss")
    key_steps = sum(each.key_step is not None for each in matches)
    marks = sum(each.marked_step is not None for each in matches)
    accepted = sum(each.accepted for each in matches)
    only_near = sum(each.outcome == "near_miss" and not each.accepted for each in matches)
    return Measures(
        key_steps=key_steps,
        marks=marks,
        found=found,
        near_misses=near,
        missed=outcomes.count("missed"),
        extra=outcomes.count("extra"),
        accepted=accepted,
        key_credit=_share(found + near / 2, key_steps, "The key has no steps."),
        mark_credit=_share(found + accepted + only_near / 2, marks, "No step was marked."),
    )


def _place(each: Match) -> int:
    return (each.marked_step or 0) if each.key_step is None else each.key_step


def _share(credit: float, of: int, undefined: str) -> Statistic:
    return Statistic(value=credit / of) if of else Statistic.undefined(undefined)


def _near_pairs(steps: Sequence[int], marks: Collection[int]) -> dict[int, int]:
    """One to one: as many pairs as possible, then as near as possible, then the earliest.

    Uncrossing two pairs makes neither too far nor their sum further, so it is enough to go
    through the steps in order, keeping the best pairing that ends on each mark still in reach.
    """
    pairings: list[tuple[int, int, _Pairs]] = [(0, 0, ())]  # steps unpaired, distance, pairs
    for step in steps:
        best: dict[int, tuple[int, int, _Pairs]] = {}
        for unpaired, distance, pairs in pairings:
            last = max(pairs[-1][1] if pairs else -1, step - NEAR - 1)
            options = {last: (unpaired + 1, distance, pairs)} | {
                mark: (unpaired, distance + abs(mark - step), (*pairs, (step, mark)))
                for mark in range(last + 1, step + NEAR + 1)
                if mark in marks
            }
            for end, option in options.items():
                best[end] = min(best.get(end, option), option)
        pairings = list(best.values())
    return dict(min(pairings)[2])
