"""A scripted agent team that fails in known ways, and can be run again with a step repaired."""

from attribution.planted.runs import logs, replay

__all__ = ["logs", "replay"]
