"""Calibration, as the leaderboard scores it, with the logs behind each bin."""

from collections.abc import Sequence

import numpy as np

from attribution.comparison.cases import Case
from attribution.comparison.findings import FEWEST_TO_CLAIM, Bars, Finding, direction, percent
from attribution.counting import counted
from attribution.intervals import Bootstrap, ratio
from attribution.scoring.calibration import bin_of, calibrate
from attribution.values import Statistic

_MARKED, _UNMARKED = "marked", "not marked"


def calibration(cases: Sequence[Case], bars: Bars) -> Finding:
    named = [(case, (*case.run.steps, *case.run.outside)) for case in cases]
    whole = calibrate((case.key, steps) for case, steps in named)
    if not whole.logs:
        return Finding(sentence=f"Undefined: {whole.brier.reason}.")
    names = [f"{each.low:.0%} to {each.high:.0%} sure" for each in whole.bins]
    rows = []
    for case, steps in named:
        sure = [(s.confidence, s.step in case.key.votes) for s in steps if s.confidence is not None]
        for confidence, hit in sure:
            part = _MARKED if hit else _UNMARKED
            bars.add(case.log.id, "calibration", names[bin_of(confidence)], part)
        if sure:
            rows.append([*map(sum, zip(*sure, strict=True)), len(sure)])
    bootstrap = Bootstrap(np.array(rows, dtype=np.float64))
    numbers = {
        "confidence": bootstrap.ratio(0, 2, undefined=""),
        "marked": bootstrap.ratio(1, 2, undefined=""),
        "difference": bootstrap.estimate(lambda s: ratio(s[:, 0] - s[:, 1], s[:, 2]), undefined=""),
        "brier": whole.brier,
        "ece": whole.ece,
    }
    unsure = whole.steps_without_confidence
    return Finding(
        sentence=_sentence(numbers, whole.logs, sum(row[0] != row[1] for row in rows)),
        logs=whole.logs,
        basis=f"On {counted(whole.steps, 'named step')} of {counted(whole.logs, 'log')}. "
        "Confidence is the share of the samples that name a step, or what a lone sample states."
        + f" Left out: {counted(unsure, 'step')} with no confidence."
        * (unsure > 0),
        caution="A step that nobody marked need not be sound, least of all against a single "
        "reference. On few steps the calibration error runs high.",
        numbers=numbers,
        groups=tuple(
            bars.group(
                "calibration",
                name,
                {"marked": each.accuracy, "confidence": Statistic(value=each.confidence)},
                _MARKED,
                _UNMARKED,
                steps=each.steps,
            )
            for name, each in zip(names, whole.bins, strict=True)
            if each.steps
        ),
    )


def _sentence(numbers: dict[str, Statistic], logs: int, differing: int) -> str:
    if logs < FEWEST_TO_CLAIM:
        return "There are too few logs to say whether it is as right as it is sure."
    verdict = {
        1: "It is overconfident",
        -1: "It is underconfident",
        0: "These logs do not show that it is too sure or too unsure on average",
    }[direction(numbers["difference"], differing)]
    return (
        f"{verdict}: its mean confidence is {percent(numbers['confidence'])}, "
        f"and people marked {percent(numbers['marked'])} of those steps."
    )
