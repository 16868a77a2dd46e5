"""From verdicts to a run's scores."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from attribution.intervals import Bootstrap
from attribution.scoring.judge.cases import ASPECTS, Aspect
from attribution.values import Statistic, Value


class Mean(Value):
    score: Statistic
    steps: int
    logs: int


def mean_scores(scored: Sequence[tuple[str, Mapping[Aspect, int]]]) -> dict[Aspect, Mean]:
    """Each step's scores come with its log's id: the mean is over steps, the interval over logs."""
    return {aspect: _mean(scored, aspect) for aspect in ASPECTS}


def _mean(scored: Sequence[tuple[str, Mapping[Aspect, int]]], aspect: Aspect) -> Mean:
    by_log = defaultdict(list)
    for log, scores in scored:
        if aspect in scores:
            by_log[log].append(scores[aspect])
    rows = np.array([(sum(each), len(each)) for each in by_log.values()], float).reshape(-1, 2)
    score = Bootstrap(rows).ratio(0, 1, undefined="no step has this score")
    return Mean(score=score, steps=sum(map(len, by_log.values())), logs=len(by_log))
