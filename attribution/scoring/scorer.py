"""Scores runs and baselines on the same logs."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from attribution.intervals import means
from attribution.labels import GoldLog, Prediction
from attribution.logs import Log
from attribution.scoring.baselines import BASELINES
from attribution.scoring.cautions import describe_gaps, describe_mismatch
from attribution.scoring.matching import MatchedRun, match_run
from attribution.scoring.measures import METRICS, Gain, Scores, measure
from attribution.scoring.report import RunScore, Score, ScoreReport
from attribution.scoring.selection import Selection, select
from attribution.values import Statistic

_NO_LOGS = "no log has a gold step"
_NO_OTHER_LOGS = "there is no other log to fit it on"


def score(
    gold: Sequence[GoldLog | Log],
    runs: Mapping[str, Sequence[Prediction]],
    *,
    split: str | None = None,
    gain: Gain = "exponential",
) -> ScoreReport:
    """Scores each named run on every log of the split that has a gold step.

    Every prediction is one sample. `gain` applies to `ndcg@5` alone. Raises `ScoringError`
    rather than guess which log a name means or which gold is meant.
    """
    selection = select(gold, split)
    matched = {name: match_run(name, run, selection) for name, run in runs.items()}
    return ScoreReport(
        gold=selection.kind,
        split=selection.split,
        gain=gain,
        logs=len(selection.keys),
        left_out=dict(selection.left_out),
        runs=tuple(_score_run(name, run, selection, gain) for name, run in matched.items()),
        baselines=tuple(_score_baseline(name, selection, gain) for name in BASELINES),
    )


def _score_run(name: str, run: MatchedRun, selection: Selection, gain: Gain) -> RunScore:
    logs, coverage = len(selection.keys), run.coverage
    scores = (measure(key, run.rankings[log], gain) for log, key in selection.keys.items())
    return RunScore(
        name=name,
        logs=logs,
        predicted=logs - len(coverage.missing_logs) - len(coverage.unusable_logs),
        metrics=_summarise(scores, undefined=_NO_LOGS),
        coverage=coverage,
        warnings=tuple(describe_gaps(coverage)),
        mismatch=describe_mismatch(coverage),
    )


def _score_baseline(name: str, selection: Selection, gain: Gain) -> Score:
    keys = list(selection.keys.values())
    scores = list(BASELINES[name](keys, gain))
    metrics = _summarise(scores, undefined=_NO_OTHER_LOGS if keys else _NO_LOGS)
    return Score(name=name, logs=len(keys), predicted=len(scores), metrics=metrics)


def _summarise(scores: Iterable[Scores], *, undefined: str) -> dict[str, Statistic]:
    values = np.fromiter((log[metric] for log in scores for metric in METRICS), dtype=np.float64)
    statistics = means(values.reshape(-1, len(METRICS)), undefined=undefined)
    return dict(zip(METRICS, statistics, strict=True))
