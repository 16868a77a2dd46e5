"""Pairs a run's predictions with the chosen logs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from attribution.formats import AmbiguousLog, LogNames, UnknownLog
from attribution.labels import Prediction
from attribution.pooling import answered
from attribution.scoring.errors import ScoringError
from attribution.scoring.keys import shared
from attribution.scoring.ranking import Ranking, rank_samples
from attribution.scoring.report import Coverage, ImpossibleStep
from attribution.scoring.selection import Selection, list_splits


@dataclass(frozen=True)
class MatchedRun:
    rankings: Mapping[str, Ranking]
    """One for every scored log, by id; empty where the run said nothing."""
    samples: Mapping[str, Sequence[Prediction]]
    """Of the scored logs that it names, failed tries among them."""
    coverage: Coverage


class _ByLog(Mapping[str, Sequence[Prediction]]):
    """It holds places, not predictions, so that a packed run stays packed."""

    def __init__(self, predictions: Sequence[Prediction], places: Mapping[str, list[int]]) -> None:
        self._predictions, self._places = predictions, places

    def __getitem__(self, log: str) -> list[Prediction]:
        found = (self._predictions[place] for place in self._places[log])
        return sorted(found, key=lambda prediction: prediction.sample)

    def __contains__(self, log: object) -> bool:
        return log in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


def match_run(name: str, predictions: Sequence[Prediction], selection: Selection) -> MatchedRun:
    names = LogNames(selection.splits)
    given: dict[str, list[int]] = {}
    unknown: set[str] = set()
    by_name_alone: set[str] = set()
    for place, prediction in enumerate(predictions):
        try:
            log = names.resolve(prediction.log)
        except UnknownLog:
            unknown.add(prediction.log)
        except AmbiguousLog as error:
            raise _ambiguous(name, prediction.log, selection) from error
        else:
            given.setdefault(log, []).append(place)
            if prediction.log != log and "/" not in prediction.log:
                by_name_alone.add(log)

    samples = _ByLog(predictions, {log: given[log] for log in selection.keys if log in given})
    rankings = dict.fromkeys(selection.keys, rank_samples(()))
    answers, failures = {}, Counter[str]()
    for log, tries in samples.items():
        rankings[log], answers[log] = shared(rank_samples(tries)), len(answered(tries))
        failures.update(each.failure for each in tries if each.failure is not None)
    coverage = Coverage(
        known_logs=len(given),
        unknown_logs=tuple(sorted(unknown)),
        assumed_logs=_assumed(by_name_alone, selection),
        missing_logs=tuple(log for log in selection.keys if log not in samples),
        unusable_logs=tuple(
            log
            for log in samples
            if answers[log] and not any(map(selection.keys[log].has_step, rankings[log].steps))
        ),
        impossible_steps=tuple(
            ImpossibleStep(log=log, step=step)
            for log in samples
            for step in rankings[log].steps
            if step is not None and not selection.keys[log].has_step(step)
        ),
        pooled_logs=sum(count > 1 for count in answers.values()),
        samples=sum(answers.values()) + failures.total(),
        failed_samples=dict(sorted(failures.items())),
        failed_logs=tuple(log for log, count in answers.items() if not count),
    )
    return MatchedRun(rankings, samples, coverage)


def _assumed(by_name_alone: set[str], selection: Selection) -> tuple[str, ...]:
    """In a partial export, `7.json` may fit only the namesake of the log that the run meant."""
    if len(set(selection.splits.values())) < 2:
        return ()
    return tuple(log for log in selection.keys if log in by_name_alone)


def _ambiguous(run: str, log: str, selection: Selection) -> ScoringError:
    splits = set(selection.splits.values())
    advice = (
        f"Pass --split with one of {list_splits(splits)}."
        if len(splits) > 1
        else "Name each log by its whole id."
    )
    return ScoringError(f'{run}: "{log}" could be several logs of the gold. {advice}')
