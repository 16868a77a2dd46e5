"""Each measure's name, its meaning in a line, and how its numbers are written."""

import math
from typing import NamedTuple

from attribution.scoring import measures
from attribution.scoring.cost import CALLS, SECONDS, TOKENS
from attribution.values import Statistic

CATEGORY_ACCURACY, BRIER, ECE = "category_accuracy", "brier", "ece"


class Term(NamedTuple):
    key: str
    name: str
    meaning: str
    style: str = ".1%"
    lower_is_better: bool = False

    def write(self, value: float) -> str:
        return format(value, self.style)

    def interval(self, statistic: Statistic) -> str:
        low, high = statistic.low, statistic.high
        if low is None or high is None:
            return "no interval"
        if math.isclose(low, high, abs_tol=1e-12):
            return "no spread"
        return f"{self.write(low)} to {self.write(high)}"

    def gap(self, value: float) -> str:
        """Shares differ by percentage points, which `unit` names."""
        return f"{100 * value:+z.1f}" if self.unit else format(value, f"+z{self.style}")

    @property
    def unit(self) -> str:
        return " points" if self.style.endswith("%") else ""


_TERMS = (
    Term(measures.STEP_ACCURACY, "Step accuracy", "How often its top step is a right one."),
    Term(measures.AGENT_ACCURACY, "Agent accuracy", "How often it blames a right agent."),
    Term(
        measures.NDCG,
        "nDCG@5",
        "How well its first five steps follow the gold’s order, as in MP-Bench. "
        "It favours early steps.",
        ".3f",
    ),
    Term(
        measures.VOTE_NDCG,
        "Vote nDCG@5",
        "How well its first five steps collect the votes, with no favour to early steps.",
        ".3f",
    ),
    *(
        Term(key, f"Within ±{n}", f"How often its top step is at most {n} from a right one.")
        for n, key in measures.STEP_ACCURACY_WITHIN.items()
    ),
    Term(measures.PRECISION, "Precision", "The share of the steps it names that are in the gold."),
    Term(measures.RECALL, "Recall", "The share of the gold’s steps that it names."),
    Term(
        CATEGORY_ACCURACY,
        "Category accuracy",
        "On the gold steps that it found, how often it gives a category that the gold gives.",
    ),
    Term(
        BRIER,
        "Brier score",
        "The mean squared gap between its confidence in a step and the truth. Lower is better.",
        ".3f",
        True,
    ),
    Term(
        ECE,
        "Calibration error",
        "How far its confidence is from how often it is right, over ten bins. Lower is better.",
        ".3f",
        True,
    ),
    Term(TOKENS, "Tokens a log", "Input and output, over all samples, failed too.", ",.0f", True),
    Term(CALLS, "Calls a log", "Requests to the model, over all samples.", ",.1f", True),
    Term(SECONDS, "Seconds a log", "The time of all samples, added up.", ",.1f", True),
)
TERMS = {term.key: term for term in _TERMS}
