"""Every method, by name."""

import os
from pathlib import Path

from attribution.methods.agentlocate import AgentLocate
from attribution.methods.all_at_once import AllAtOnce
from attribution.methods.binary_search import BinarySearch
from attribution.methods.counterfactual import Counterfactual, Replay
from attribution.methods.falat import Falat
from attribution.methods.method import Method
from attribution.methods.ranker import Ranker
from attribution.methods.rules import Rules
from attribution.methods.sampling import Sampling
from attribution.methods.step_by_step import StepByStep

METHODS: dict[str, Method] = {
    method.name: method
    for method in (
        Sampling(),
        AllAtOnce(),
        StepByStep(),
        BinarySearch(),
        AgentLocate(),
        Falat(),
        Counterfactual(),
        Rules(),
        Ranker(),
    )
}


def equipped(
    method: str | Method,
    weights: str | os.PathLike[str] | None = None,
    replay: Replay | None = None,
) -> Method:
    """The method, ready to run with what its user brought. ValueError says what is wrong."""
    if isinstance(method, str):
        if method not in METHODS:
            raise ValueError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
        method = METHODS[method]
    if replay is not None:
        if not isinstance(method, Counterfactual):
            raise ValueError(f"{method.name} replays nothing. Only counterfactual does.")
        method = Counterfactual(replay)
    if weights is not None:
        method = method.with_weights(Path(weights))
    if method.needs_weights:
        raise ValueError(
            f"{method.name} needs weights. Make them with `rashomon train GOLD --method "
            f"{method.name} --output DIR`, and name that folder as its weights."
        )
    return method
