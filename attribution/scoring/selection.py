"""Chooses the logs that make the denominator."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from attribution.logs import Log
from attribution.scoring.errors import ScoringError
from attribution.scoring.keys import NO_VOTES, Key, LeftOut
from attribution.scoring.outlines import Outline, outline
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
    """The scored logs again, if they were given whole."""
    outlines: Sequence[Outline]
    """Of the scored logs."""
    other_splits: frozenset[str] = frozenset()
    """The ids of the logs that were not chosen."""


def select(gold: Sequence[Log | Outline], split: str | None) -> Selection:
    if not gold:
        raise ScoringError("The gold holds no logs.")
    if split is not None:
        split = _known_split(split, {log.split for log in gold})
    logs, whole = _once_each(log for log in gold if split in (None, log.split))

    # Votes and references answer different questions, so one mean never holds both.
    voted = any(log.voted for log in logs)
    if not voted and not any(log.has_references for log in logs):
        raise ScoringError(
            "These logs carry neither gold nor references, so there is nothing to score against. "
            "Give a project's export as GOLD."
        )
    keys, left_out = {}, Counter[str]()
    for log in logs:
        answer = log.answer if log.voted == voted else NO_VOTES
        if isinstance(answer, ScoringError):
            raise answer
        if isinstance(answer, LeftOut):
            left_out[answer.reason] += 1
        else:
            keys[log.id] = answer
    return Selection(
        kind="votes" if voted else "references",
        split=split,
        splits={log.id: log.split for log in logs},
        keys=keys,
        left_out=dict(sorted(left_out.items())),
        logs={log: whole[log] for log in keys if log in whole},
        outlines=[log for log in logs if log.id in keys],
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


def _once_each(given: Iterable[Log | Outline]) -> tuple[list[Outline], dict[str, Log]]:
    """A log given twice counts once, and its gold wins over its references."""
    by_id: dict[str, Outline] = {}
    whole: dict[str, Log] = {}
    for each in given:
        log = outline(each)
        first = by_id.setdefault(log.id, log)
        other_labels = first.voted == log.voted and first.labels_hash != log.labels_hash
        if first.steps_hash != log.steps_hash or other_labels:
            raise ScoringError(f"The gold holds {log.id} twice, with different steps or labels.")
        if first is log or log.voted:
            by_id[log.id] = log
            if isinstance(each, Log):
                whole[log.id] = each
    return [by_id[log] for log in sorted(by_id)], whole
