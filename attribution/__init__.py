"""The science of failure attribution, in plain Python with no database.

The names here are the interface for notebooks. Each is imported when it is first used, so that
importing one part of the package does not load the others.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from attribution.agreement import measure_gold as measure_agreement
    from attribution.batches.interface import RunStopped, attribute, estimate
    from attribution.loading import LoadError, load_logs, load_predictions, load_release
    from attribution.methods import Settings
    from attribution.recorder import Recorder
    from attribution.scoring import ScoringError, score
    from attribution.training import train

__all__ = [
    "LoadError",
    "Recorder",
    "RunStopped",
    "ScoringError",
    "Settings",
    "attribute",
    "estimate",
    "load_logs",
    "load_predictions",
    "load_release",
    "measure_agreement",
    "score",
    "train",
]

_HOMES = {
    "LoadError": "loading.LoadError",
    "Recorder": "recorder.Recorder",
    "RunStopped": "batches.interface.RunStopped",
    "ScoringError": "scoring.ScoringError",
    "Settings": "methods.Settings",
    "attribute": "batches.interface.attribute",
    "estimate": "batches.interface.estimate",
    "load_logs": "loading.load_logs",
    "load_predictions": "loading.load_predictions",
    "load_release": "loading.load_release",
    "measure_agreement": "agreement.measure_gold",
    "score": "scoring.score",
    "train": "training.train",
}

if not TYPE_CHECKING:  # or type checkers would accept any name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module, _, member = _HOMES[name].rpartition(".")
        return getattr(import_module(f"{__name__}.{module}"), member)

    def __dir__() -> list[str]:
        return __all__
