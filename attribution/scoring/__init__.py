"""Scores runs of predictions against gold, beside baselines that read nothing."""

from attribution.scoring.errors import ScoringError
from attribution.scoring.measures import Gain
from attribution.scoring.report import (
    Coverage,
    HumanScore,
    ImpossibleStep,
    RunScore,
    Score,
    ScoreReport,
)
from attribution.scoring.scorer import score

__all__ = [
    "Coverage",
    "Gain",
    "HumanScore",
    "ImpossibleStep",
    "RunScore",
    "Score",
    "ScoreReport",
    "ScoringError",
    "score",
]
