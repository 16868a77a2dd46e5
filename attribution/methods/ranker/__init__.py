"""A ranking of steps that is learned from labelled logs, and asks no model."""

from attribution.methods.ranker.method import Ranker
from attribution.methods.ranker.stored import Weights

__all__ = ["Ranker", "Weights"]
