"""One reason and one ideal action from several people's, losing no view and inventing nothing."""

from attribution.merging.assisted import Merged, fingerprint, merge
from attribution.merging.context import CONTEXT_STEPS
from attribution.merging.editing import citation_faults, edited
from attribution.merging.verbatim import NO_MODEL, keep_verbatim, needs_model

__all__ = [
    "CONTEXT_STEPS",
    "NO_MODEL",
    "Merged",
    "citation_faults",
    "edited",
    "fingerprint",
    "keep_verbatim",
    "merge",
    "needs_model",
]
