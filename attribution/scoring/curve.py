"""What a run would have scored, and spent, with fewer samples a log."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from attribution.intervals import SEED
from attribution.labels import Prediction
from attribution.scoring.cost import TOKENS, mean_spent, spent
from attribution.scoring.keys import Key
from attribution.scoring.measures import Gain, average, measure, summarise
from attribution.scoring.ranking import rank_samples
from attribution.values import Statistic, Value

SUBSETS = 10
_SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100)


class AtSize(Value):
    """The mean over subsets of this many samples, on all the scored logs."""

    samples: int
    short_logs: int
    """Logs that have fewer samples, and use all that they have."""
    metrics: dict[str, Statistic]
    tokens: Statistic
    """For a log, on the logs of the run's `cost`."""


def by_samples(
    keys: Mapping[str, Key],
    samples: Mapping[str, Sequence[Prediction]],
    gain: Gain,
    with_all: dict[str, Statistic],
) -> Iterator[AtSize]:
    """A failed try is drawn like any other, since asking fewer times would not avoid it."""
    most = max(map(len, samples.values()), default=0)
    if most < 2:
        return
    tokens = [(spent(tries, TOKENS), len(tries)) for tries in samples.values()]
    for size in (*(size for size in _SIZES if size < most), most):
        shares = [total * min(size, n) / n for total, n in tokens if total is not None]
        yield AtSize(
            samples=size,
            short_logs=sum(len(samples.get(log, ())) < size for log in keys),
            metrics=with_all if size == most else _scores(keys, samples, size, gain),
            tokens=mean_spent(shares, TOKENS),
        )


def _scores(
    keys: Mapping[str, Key], samples: Mapping[str, Sequence[Prediction]], size: int, gain: Gain
) -> dict[str, Statistic]:
    table = average(
        [
            measure(key, rank_samples(some), gain)
            for some in _subsets(samples.get(log, ()), size, log)
        ]
        for log, key in keys.items()
    )
    return summarise(table, undefined="")


def _subsets(tries: Sequence[Prediction], size: int, log: str) -> Sequence[Sequence[Prediction]]:
    """All of them, or a seeded draw where there are many. Each keeps the samples' order."""
    size = min(size, len(tries))
    if math.comb(len(tries), size) <= SUBSETS:
        return list(combinations(tries, size))
    draw = random.Random(f"{SEED} {size} {log}")
    places = (sorted(draw.sample(range(len(tries)), size)) for _ in range(SUBSETS))
    return [[tries[place] for place in subset] for subset in places]
