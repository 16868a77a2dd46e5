"""Numbers that describe each step of any system's log, in time linear in its size.

Agents are only ever compared for being the same, and lengths count words, so that names weigh
nothing, but for those that the readers give to the team's input: see `Run.given`.
Raise `VERSION` when a feature keeps its name and changes its meaning.
"""

import numpy as np

from attribution.intervals import Floats
from attribution.methods.blinding import Case
from attribution.methods.ranker.features import actions, flow, places, roles, wording
from attribution.methods.ranker.features.feature import Feature
from attribution.methods.ranker.features.run import Run

VERSION = 2

FEATURES: tuple[Feature, ...] = tuple(
    feature for group in (places, roles, actions, flow, wording) for feature in group.FEATURES
)
NAMES = tuple(feature.name for feature in FEATURES)


def table_of(case: Case) -> Floats:
    """A row for each step and a column for each feature."""
    run = Run(case)
    columns = [np.broadcast_to(feature.measure(run), run.size) for feature in FEATURES]
    # Rounded as the trees are grown on it, so that a step takes the same path later.
    return np.column_stack(columns).astype(np.float32).astype(np.float64)
