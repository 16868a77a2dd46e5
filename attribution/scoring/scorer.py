"""Scores runs, baselines and people on the same logs."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations

from attribution.intervals import Floats
from attribution.labels import GoldLog, Prediction
from attribution.logs import Log
from attribution.pooling import PooledStep, pool
from attribution.scoring.baselines import BASELINES
from attribution.scoring.calibration import calibrate
from attribution.scoring.categories import match_categories
from attribution.scoring.cautions import describe_advantages, describe_gaps, describe_mismatch
from attribution.scoring.cost import cost_of
from attribution.scoring.curve import by_samples
from attribution.scoring.gaps import Gap, gaps
from attribution.scoring.keys import Key
from attribution.scoring.matching import MatchedRun, match_run
from attribution.scoring.measures import Gain, measure, summarise, tabulate
from attribution.scoring.outlines import Outline
from attribution.scoring.parity import Panel
from attribution.scoring.report import HumanScore, RunScore, Score, ScoreReport
from attribution.scoring.selection import Selection, select

_NO_LOGS = "no log has a gold step"
_NO_OTHER_LOGS = "there is no other log to fit it on"


def score(
    gold: Sequence[GoldLog | Log | Outline],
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
    scorer = _Scorer(selection, matched, gain)
    return ScoreReport(
        gold=selection.kind,
        split=selection.split,
        gain=gain,
        logs=len(selection.keys),
        left_out=dict(selection.left_out),
        runs=tuple(scorer.run(name, run) for name, run in matched.items()),
        baselines=tuple(scorer.baseline(name) for name in BASELINES),
        human=scorer.human(),
    )


class _Scorer:
    """Holds each row's scores on each log, which the paired comparisons need."""

    def __init__(self, selection: Selection, runs: Mapping[str, MatchedRun], gain: Gain) -> None:
        keys = self._keys = selection.keys
        self._other_splits = selection.other_splits
        self._gain = gain
        self._undefined = _NO_OTHER_LOGS if keys else _NO_LOGS
        self._panel = Panel(selection.outlines, gain)
        self._baselines = {
            name: tabulate(guess(list(keys.values()), gain)) for name, guess in BASELINES.items()
        }
        self._runs = {
            name: tabulate(measure(key, run.rankings[log], gain) for log, key in keys.items())
            for name, run in runs.items()
        }
        self._between: dict[str, dict[str, dict[str, Gap]]] = {name: {} for name in runs}
        # Once a pair, in the order of the names, so that both directions give the same digits.
        for one, other in combinations(sorted(runs), 2):
            found = self._between[one][other] = self._gaps(one, self._runs[other])
            self._between[other][one] = {metric: gap.reversed() for metric, gap in found.items()}

    def run(self, name: str, run: MatchedRun) -> RunScore:
        keys, coverage = self._keys, run.coverage

        def pooled() -> Iterator[tuple[Key, Sequence[PooledStep]]]:
            return ((key, pool(run.samples.get(log, ()))) for log, key in keys.items())

        silent = (*coverage.missing_logs, *coverage.failed_logs, *coverage.unusable_logs)
        metrics = summarise(self._runs[name], undefined=self._undefined)
        return RunScore(
            name=name,
            logs=len(keys),
            predicted=len(keys) - len(silent),
            metrics=metrics,
            coverage=coverage,
            warnings=(
                *describe_gaps(coverage),
                *describe_advantages(chain.from_iterable(run.samples.values())),
            ),
            mismatch=describe_mismatch(coverage, self._other_splits),
            categories=match_categories(
                [(key, {each.step: each.category for each in steps})] for key, steps in pooled()
            ),
            calibration=calibrate(pooled()),
            cost=cost_of(run.samples.values()),
            parity=self._panel.parity(run.rankings),
            against_runs=self._between[name],
            against_baselines={
                baseline: self._gaps(name, table) for baseline, table in self._baselines.items()
            },
            by_samples=tuple(by_samples(keys, run.samples, self._gain, metrics)),
        )

    def baseline(self, name: str) -> Score:
        table = self._baselines[name]
        metrics = summarise(table, undefined=self._undefined)
        return Score(name=name, logs=len(self._keys), predicted=len(table), metrics=metrics)

    def human(self) -> HumanScore:
        panel = self._panel
        return HumanScore(
            name="people",
            logs=panel.logs,
            predicted=panel.marked_logs,
            metrics=panel.metrics,
            annotations=panel.annotations,
            categories=panel.categories(),
        )

    def _gaps(self, run: str, other: Floats) -> dict[str, Gap]:
        return gaps(self._runs[run], other, undefined=self._undefined)
