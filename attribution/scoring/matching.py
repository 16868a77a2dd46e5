"""Pairs a run's predictions with the chosen logs."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from attribution.formats import AmbiguousLog, LogNames, UnknownLog
from attribution.labels import Prediction
from attribution.pooling import answered
from attribution.scoring.errors import ScoringError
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


def match_run(name: str, predictions: Sequence[Prediction], selection: Selection) -> MatchedRun:
    names = LogNames(selection.splits)
    given: defaultdict[str, list[Prediction]] = defaultdict(list)
    unknown: set[str] = set()
    for prediction in sorted(predictions, key=lambda prediction: prediction.sample):
        try:
            given[names.resolve(prediction.log)].append(prediction)
        except UnknownLog:
            unknown.add(prediction.log)
        except AmbiguousLog as error:
            raise _ambiguous(name, prediction.log, selection) from error

    samples = {log: given[log] for log in selection.keys if log in given}
    rankings = {log: rank_samples(samples.get(log, ())) for log in selection.keys}
    answers = {log: len(answered(tries)) for log, tries in samples.items()}
    failures = Counter(
        each.failure for tries in samples.values() for each in tries if each.failure is not None
    )
    coverage = Coverage(
        known_logs=len(given),
        unknown_logs=tuple(sorted(unknown)),
        assumed_logs=_assumed(given, selection),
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
        samples=sum(map(len, samples.values())),
        failed_samples=dict(sorted(failures.items())),
        failed_logs=tuple(log for log, count in answers.items() if not count),
    )
    return MatchedRun(rankings, samples, coverage)


def _assumed(given: Mapping[str, Sequence[Prediction]], selection: Selection) -> tuple[str, ...]:
    """In a partial export, `7.json` may fit only the namesake of the log that the run meant."""
    if len(set(selection.splits.values())) < 2:
        return ()
    return tuple(
        log
        for log in selection.keys
        if any(each.log != log and "/" not in each.log for each in given.get(log, ()))
    )


def _ambiguous(run: str, log: str, selection: Selection) -> ScoringError:
    splits = set(selection.splits.values())
    advice = (
        f"Pass --split with one of {list_splits(splits)}."
        if len(splits) > 1
        else "Name each log by its whole id."
    )
    return ScoringError(f'{run}: "{log}" could be several logs of the gold. {advice}')
