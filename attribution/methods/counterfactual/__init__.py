"""Blame the step whose repair saves the run."""

from attribution.methods.counterfactual.method import Counterfactual
from attribution.methods.counterfactual.replaying import Repair, Replay

__all__ = ["Counterfactual", "Repair", "Replay"]
