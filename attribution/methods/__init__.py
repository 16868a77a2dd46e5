"""Ways to find the steps at which a run failed, behind one interface."""

from attribution.methods.estimates import Estimate
from attribution.methods.method import Method
from attribution.methods.registry import METHODS
from attribution.methods.sample import estimate_sample, run_sample
from attribution.methods.settings import Settings

__all__ = ["METHODS", "Estimate", "Method", "Settings", "estimate_sample", "run_sample"]
