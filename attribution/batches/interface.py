"""`attribute` and `estimate`, for notebooks and programs."""

import os
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

from attribution.batches.batch import PARALLEL, Batch
from attribution.batches.plan import Plan
from attribution.labels import Prediction
from attribution.llm import Model, connect
from attribution.llm.allowance import Allowance
from attribution.llm.reply_file import ReplyFile
from attribution.loading import load_logs
from attribution.logs import Log
from attribution.methods import Estimate, Method, Settings
from attribution.methods.counterfactual import Replay
from attribution.methods.registry import equipped

Logs = str | os.PathLike[str] | Log | Iterable[Log]
Models = str | Model | Sequence[str | Model]


class RunStopped(Exception):
    """A budget or a model's server ended the run early. `predictions` are those that finished."""

    def __init__(self, message: str, predictions: Sequence[Prediction] = ()) -> None:
        super().__init__(message)
        self.predictions = list(predictions)


def attribute(
    logs: Logs,
    method: str | Method,
    model: Models = (),
    *,
    base_url: str | None = None,
    context_tokens: int | None = None,
    samples: int | None = None,
    settings: Settings | None = None,
    weights: str | os.PathLike[str] | None = None,
    replay: Replay | None = None,
    parallel: int = PARALLEL,
    calls_a_minute: float | None = None,
    budget_calls: int | None = None,
    budget_tokens: int | None = None,
    replies: str | os.PathLike[str] | None = None,
    retry_failed: bool = False,
    fresh: bool = False,
) -> list[Prediction]:
    """Every sample of every log, in order. One whose reply was unusable has a `failure`.

    `logs` may be the path of a file, folder or archive. Nothing is stored unless `replies` names
    a file; then a call that is made again resumes, and warns of the replies that it reused.
    """
    method = equipped(method, weights, replay)
    plan = _plan(logs, method, model, base_url, context_tokens, samples, settings)
    if retry_failed and replies is None:
        raise ValueError("retry_failed needs `replies`, the file that holds the earlier run.")
    for caution in plan.cautions():
        warnings.warn(caution, stacklevel=2)
    allowance = Allowance(
        budget_calls=budget_calls, budget_tokens=budget_tokens, calls_a_minute=calls_a_minute
    )
    file = None if replies is None else ReplyFile(Path(replies))
    batch = Batch(plan, allowance, file, parallel=parallel, retry_failed=retry_failed)
    if file and fresh:
        file.forget(attempt.work for attempt in plan.tries)
    predictions: list[Prediction] = []
    batch.run(lambda log, made: predictions.extend(made))
    if batch.reused:
        notice = f"Replies reused from {replies}: {batch.reused:,}. This is not an independent run."
        warnings.warn(notice, stacklevel=2)
    if len(predictions) < len(plan.tries):
        done = f"Samples finished: {len(predictions):,} of {len(plan.tries):,}."
        raise RunStopped(f"{batch.hindrance} {done}", predictions)
    return predictions


def estimate(
    logs: Logs,
    method: str | Method,
    model: Models = (),
    *,
    base_url: str | None = None,
    context_tokens: int | None = None,
    samples: int | None = None,
    settings: Settings | None = None,
    weights: str | os.PathLike[str] | None = None,
    replay: Replay | None = None,
) -> Estimate:
    """The calls and tokens that `attribute` would take. It makes no call."""
    method = equipped(method, weights, replay)
    return _plan(logs, method, model, base_url, context_tokens, samples, settings).estimate()


def _plan(
    logs: Logs,
    method: Method,
    model: Models,
    base_url: str | None,
    context_tokens: int | None,
    samples: int | None,
    settings: Settings | None,
) -> Plan:
    named = model if isinstance(model, Sequence) and not isinstance(model, str) else [model]
    models = [
        connect(each, base_url=base_url, context_tokens=context_tokens)
        if isinstance(each, str)
        else each
        for each in named
    ]
    if isinstance(logs, str | os.PathLike):
        logs = load_logs(logs)
    listed = [logs] if isinstance(logs, Log) else list(logs)
    return Plan(listed, method, models, settings or Settings(), samples)
