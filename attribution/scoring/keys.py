"""What counts as right on one log, whether people voted on it or it came with references."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast

from attribution.labels import GoldLog, GoldStep
from attribution.logs import Log
from attribution.scoring.errors import ScoringError

Item = TypeVar("Item")

_BRACKETED_SUFFIX = re.compile(r"(\([^()]*\)|\[[^\[\]]*\])$")


@lru_cache(maxsize=4096)
def plain_agent(name: str) -> str:
    """The form in which agents are compared: `Orchestrator (thought)` is `orchestrator`."""
    name = name.strip()
    return (_BRACKETED_SUFFIX.sub("", name).rstrip() or name).casefold()


def plain_category(name: str) -> str:
    return name.strip().casefold()


def shared(item: Item) -> Item:
    """An equal one that was met lately, so that many logs hold one copy between them."""
    return cast(Item, _first_met(item))


@lru_cache(maxsize=4096, typed=True)
def _first_met(item: Any) -> Any:
    return item


class View(NamedTuple):
    """A `Perspective` without its texts."""

    annotator: str
    category: str
    decisive: bool


class Entry(NamedTuple):
    """A `GoldStep` without its texts."""

    step: int
    agent: str
    votes: int
    perspectives: tuple[View, ...]


@dataclass(frozen=True, slots=True)
class Key:
    """The answers for one log. Agents are in their plain form."""

    speakers: tuple[str, ...]
    votes: Mapping[int, int]
    """The gold steps, in ranked order; never empty."""
    targets: frozenset[int]
    target_agents: frozenset[str]
    categories: Mapping[int, frozenset[str]] = field(default_factory=dict)
    """Every category that anyone gave a step, for the steps that have one."""

    def has_step(self, step: int | None) -> bool:
        return step is not None and 0 <= step < len(self.speakers)


@dataclass(frozen=True)
class LeftOut:
    """A log that cannot be scored."""

    reason: str


NO_VOTES = LeftOut("no votes, where other logs have them")


def key_from_votes(log: Log) -> Key | LeftOut:
    if not isinstance(log, GoldLog):
        return NO_VOTES
    if not log.gold:
        return LeftOut("nobody marked a step")
    steps = {entry.step for entry in log.gold}
    if len(steps) < len(log.gold):
        raise ScoringError(f"The gold of {log.id} lists one step twice.")
    if max(steps) >= len(log.steps):
        raise ScoringError(
            f"The gold of {log.id} has step {max(steps)}, "
            f"but the log's last step is {len(log.steps) - 1}."
        )
    return key_from_steps(_speakers(log), log.gold)


def key_from_steps(speakers: tuple[str, ...], steps: Iterable[GoldStep | Entry]) -> Key:
    gold = sorted(steps, key=lambda entry: (-entry.votes, entry.step))
    decisive = [entry for entry in gold if any(view.decisive for view in entry.perspectives)]
    targets = decisive or [entry for entry in gold if entry.votes == gold[0].votes]
    return _key(
        speakers,
        {entry.step: entry.votes for entry in gold},
        [(entry.step, entry.agent) for entry in targets],
        ((entry.step, view.category) for entry in gold for view in entry.perspectives),
    )


def key_from_references(log: Log) -> Key | LeftOut:
    """References are no votes, so every step that one names weighs the same and is a target."""
    if not log.references:
        return LeftOut("no reference")
    targets = [(each.step, each.agent) for each in log.references if each.step is not None]
    if not targets:
        return LeftOut("the reference names no step")
    if not all(0 <= step < len(log.steps) for step, _ in targets):
        return LeftOut("a reference names a step outside the log")
    return _key(
        _speakers(log),
        dict.fromkeys(sorted(step for step, _ in targets), 1),
        targets,
        ((each.step, each.category) for each in log.references if each.step is not None),
    )


def _speakers(log: Log) -> tuple[str, ...]:
    return tuple(plain_agent(step.agent) for step in log.steps)


def _key(
    speakers: tuple[str, ...],
    votes: Mapping[int, int],
    targets: Sequence[tuple[int, str | None]],
    categories: Iterable[tuple[int, str]],
) -> Key:
    given: dict[int, frozenset[str]] = {}
    for step, category in categories:
        if name := plain_category(category):
            given[step] = shared(given.get(step, frozenset()) | {name})
    return Key(
        speakers=speakers,
        votes=votes,
        targets=shared(frozenset(step for step, _ in targets)),
        target_agents=shared(
            frozenset(plain_agent(agent or "") or speakers[step] for step, agent in targets)
        ),
        categories=given,
    )
