"""A model's opinion of a run's explanations, on the steps that people marked too."""

from attribution.scoring.judge.asking import PROMPT_VERSION, Verdict, judge, question
from attribution.scoring.judge.cases import ASPECTS, Aspect, Case, Explanation, cases_of
from attribution.scoring.judge.means import Mean, mean_scores

__all__ = [
    "ASPECTS",
    "PROMPT_VERSION",
    "Aspect",
    "Case",
    "Explanation",
    "Mean",
    "Verdict",
    "cases_of",
    "judge",
    "mean_scores",
    "question",
]
