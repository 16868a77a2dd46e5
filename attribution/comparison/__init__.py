"""A model's predictions beside people's marks: on one log, and over a run."""

from attribution.comparison.one_log import LogComparison, compare_log
from attribution.comparison.whole_run import RunComparison, compare_run

__all__ = ["LogComparison", "RunComparison", "compare_log", "compare_run"]
