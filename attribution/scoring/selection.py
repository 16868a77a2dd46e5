"""Chooses the logs that make the denominator."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from attribution.labels import GoldLog
from attribution.logs import Log
from attribution.scoring.errors import ScoringError
from attribution.scoring.keys import Key, key_from_references, key_from_votes
from attribution.scoring.report import GoldKind


@dataclass(frozen=True)
class Selection:
    kind: GoldKind
    split: str | None
    splits: Mapping[str, str]
    """The split of every chosen log, by id, whether it is scored or left out."""
    keys: Mapping[str, Key]
    """The scored logs, by id."""
    left_out: Mapping[str, int]
    logs: Mapping[str, Log]
    """The scored logs again, as they were given."""
    other_splits: frozenset[str] = frozenset()
    """The ids of the logs that were not chosen."""


def select(gold: Sequence[Log], split: str | None) -> Selection:
    if not gold:
        raise ScoringError("The gold holds no logs.")
    if split is not None:
        split = _known_split(split, {log.split for log in gold})
    logs = _once_each(log for log in gold if split in (None, log.split))

    # Votes and references answer different questions, so one mean never holds both.
    voted = any(isinstance(log, GoldLog) for log in logs)
    if not voted and not any(log.references for log in logs):
        raise ScoringError(
            "These logs carry neither gold nor references, so there is nothing to score against. "
            "Give a project's export as GOLD."
        )
    answers = {log.id: (key_from_votes if voted else key_from_references)(log) for log in logs}
    left_out = Counter(each.reason for each in answers.values() if not isinstance(each, Key))
    return Selection(
        kind="votes" if voted else "references",
        split=split,
        splits={log.id: log.split for log in logs},
        keys={log: key for log, key in answers.items() if isinstance(key, Key)},
        left_out=dict(sorted(left_out.items())),
        logs={log.id: log for log in logs if isinstance(answers[log.id], Key)},
        other_splits=frozenset(log.id for log in gold if split not in (None, log.split)),
    )


def list_splits(splits: Iterable[str]) -> str:
    return ", ".join(f'"{split}"' for split in sorted(set(splits)))


def _known_split(wanted: str, splits: set[str]) -> str:
    if wanted in splits:
        return wanted
    matches = [split for split in splits if split.casefold() == wanted.casefold()]
    if len(matches) == 1:
        return matches[0]
    if splits == {""}:
        raise ScoringError(f'The gold has no splits, so leave out --split "{wanted}".')
    raise ScoringError(f'The gold has no split "{wanted}". Its splits are {list_splits(splits)}.')


def _once_each(logs: Iterable[Log]) -> list[Log]:
    """A log given twice counts once, and its gold wins over its references."""
    by_id: dict[str, Log] = {}
    for log in logs:
        first = by_id.setdefault(log.id, log)
        if first is log:
            continue
        same_kind = isinstance(first, GoldLog) == isinstance(log, GoldLog)
        if first.steps != log.steps or (same_kind and _labels(first) != _labels(log)):
            raise ScoringError(f"The gold holds {log.id} twice, with different steps or labels.")
        if isinstance(log, GoldLog):
            by_id[log.id] = log
    return [by_id[log] for log in sorted(by_id)]


def _labels(log: Log) -> object:
    return log.gold if isinstance(log, GoldLog) else log.references
