"""`train`, for the methods that learn from labels."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Protocol

from pydantic import JsonValue

from attribution.llm import Model, connect
from attribution.llm.allowance import Allowance
from attribution.loading import load_gold
from attribution.logs import Log
from attribution.methods import Settings
from attribution.methods.agentlocate import training as agentlocate
from attribution.methods.ranker import training as ranker
from attribution.methods.settings import Options

TRAINING_OPTIONS: dict[str, type[Options]] = {
    "ranker": ranker.TrainingOptions,
    "agentlocate": agentlocate.TrainingOptions,
}


class Report(Protocol):
    def lines(self) -> list[str]: ...


def train(
    gold: str | os.PathLike[str] | Iterable[Log],
    method: str,
    output: str | os.PathLike[str],
    *,
    options: Mapping[str, JsonValue] | None = None,
    progress: Callable[[str], None] = lambda text: None,
    base_model: str | None = None,
    model: str | Model | None = None,
    base_url: str | None = None,
    context_tokens: int | None = None,
    settings: Settings | None = None,
    budget_calls: int | None = None,
    budget_tokens: int | None = None,
    replies: str | os.PathLike[str] | None = None,
) -> Report:
    """Writes the folder that `attribute` takes as `weights`, whole or not at all.

    All that follows `progress` is for agentlocate. ValueError says why nothing was trained.
    """
    if method not in TRAINING_OPTIONS:
        raise ValueError(f"{method} is not trained. Choose from {', '.join(TRAINING_OPTIONS)}.")
    if model is None and (base_url or context_tokens):
        raise ValueError("A server or a context is given, but no model. Name the model too.")
    if method == "ranker" and (base_model or model or settings not in (None, Settings())):
        raise ValueError("ranker uses no model, and always reads full steps without the answer.")
    if isinstance(model, str):
        model = connect(model, base_url=base_url, context_tokens=context_tokens)
    logs = load_gold(gold) if isinstance(gold, str | os.PathLike) else list(gold)
    if method == "ranker":
        return ranker.train(logs, Path(output), options=options, progress=progress)
    return agentlocate.train(
        logs,
        Path(output),
        options=options,
        progress=progress,
        model=model,
        base_model=base_model,
        settings=settings,
        replies=None if replies is None else Path(replies),
        allowance=Allowance(budget_calls=budget_calls, budget_tokens=budget_tokens),
    )
