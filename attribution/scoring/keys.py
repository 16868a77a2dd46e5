"""What counts as right on one log, whether people voted on it or it came with references."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from attribution.labels import GoldLog
from attribution.logs import Log
from attribution.scoring.errors import ScoringError

_BRACKETED_SUFFIX = re.compile(r"(\([^()]*\)|\[[^\[\]]*\])$")


@lru_cache(maxsize=4096)
def plain_agent(name: str) -> str:
    """The form in which agents are compared: `Orchestrator (thought)` is `orchestrator`."""
    name = name.strip()
    return (_BRACKETED_SUFFIX.sub("", name).rstrip() or name).casefold()


@dataclass(frozen=True)
class Key:
    """The answers for one log. Agents are in their plain form."""

    speakers: tuple[str, ...]
    votes: Mapping[int, int]
    """The gold steps, in ranked order; never empty."""
    targets: frozenset[int]
    target_agents: frozenset[str]

    def has_step(self, step: int | None) -> bool:
        return step is not None and 0 <= step < len(self.speakers)


@dataclass(frozen=True)
class LeftOut:
    """A log that cannot be scored."""

    reason: str


def key_from_votes(log: Log) -> Key | LeftOut:
    if not isinstance(log, GoldLog):
        return LeftOut("no votes, where other logs have them")
    if not log.gold:
        return LeftOut("nobody marked a step")
    gold = sorted(log.gold, key=lambda entry: (-entry.votes, entry.step))
    votes = {entry.step: entry.votes for entry in gold}
    if len(votes) < len(gold):
        raise ScoringError(f"The gold of {log.id} lists one step twice.")
    if max(votes) >= len(log.steps):
        raise ScoringError(
            f"The gold of {log.id} has step {max(votes)}, "
            f"but the log's last step is {len(log.steps) - 1}."
        )
    decisive = [entry for entry in gold if any(view.decisive for view in entry.perspectives)]
    targets = decisive or [entry for entry in gold if entry.votes == gold[0].votes]
    return _key(log, votes, [(entry.step, entry.agent) for entry in targets])


def key_from_references(log: Log) -> Key | LeftOut:
    """References are no votes, so every step that one names weighs the same and is a target."""
    if not log.references:
        return LeftOut("no reference")
    targets = [(each.step, each.agent) for each in log.references if each.step is not None]
    if not targets:
        return LeftOut("the reference names no step")
    if not all(0 <= step < len(log.steps) for step, _ in targets):
        return LeftOut("a reference names a step outside the log")
    return _key(log, dict.fromkeys(sorted(step for step, _ in targets), 1), targets)


def _key(log: Log, votes: Mapping[int, int], targets: list[tuple[int, str | None]]) -> Key:
    speakers = tuple(plain_agent(step.agent) for step in log.steps)
    return Key(
        speakers=speakers,
        votes=votes,
        targets=frozenset(step for step, _ in targets),
        target_agents=frozenset(
            plain_agent(agent or "") or speakers[step] for step, agent in targets
        ),
    )
