"""Learns weights from gold or from references."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from attribution.counting import counted
from attribution.intervals import Floats
from attribution.labels import GoldLog
from attribution.logs import Log
from attribution.methods.blinding import blind
from attribution.methods.ranker import features
from attribution.methods.ranker.crossfit import CrossFit, Example
from attribution.methods.ranker.forest import MOST_TREES
from attribution.methods.ranker.report import Report, report_on
from attribution.methods.ranker.scorer import picks
from attribution.methods.ranker.stored import FILE, FOLDS, NAME, Weights
from attribution.methods.settings import Options, Settings
from attribution.methods.weights import writing
from attribution.scoring.keys import Key
from attribution.scoring.selection import Selection, select
from attribution.tasks import task_groups, task_keys

__all__ = ["FEWEST_TASKS", "Report", "TrainingOptions", "Weights", "fit", "train"]

FEWEST_TASKS = 2 * FOLDS
_NON_TARGET = 0.25
"""The most that a marked step counts for, beside a target's 1."""

Progress = Callable[[str], None]


class TrainingOptions(Options):
    seed: int = Field(
        0, ge=0, lt=2**32, title="Seed", description="Deals the folds and grows the trees."
    )
    trees: int = Field(
        150, ge=1, le=MOST_TREES, title="Trees", description="More are steadier, and slower."
    )


def train(
    logs: Sequence[Log],
    output: Path,
    *,
    options: Mapping[str, Any] | None = None,
    progress: Progress = lambda text: None,
) -> Report:
    """Writes a folder for `Ranker.with_weights`. ValueError says why it cannot."""
    with writing(output, NAME) as folder:
        weights = fit(logs, options, progress)
        (folder / FILE).write_bytes(weights.dumps())
    return weights.report


def fit(
    logs: Sequence[Log],
    options: Mapping[str, Any] | None = None,
    progress: Progress = lambda text: None,
) -> Weights:
    """The same logs and seed give the same weights, in any order."""
    chosen = TrainingOptions.checked(options or {}, NAME)
    if find_spec("sklearn") is None:
        raise ValueError("Training the ranker needs scikit-learn: pip install '.[learn]'")
    selection = _labelled(logs)
    # Logs without labels count here, since one may show that two others share a task.
    groups = zip(logs, task_groups(logs), strict=True)
    group_of_key = {key: group for log, group in groups for key in task_keys(log)}
    group_of = {name: group_of_key[min(task_keys(log))] for name, log in selection.logs.items()}
    fold_of = _deal(set(group_of.values()), chosen.seed)

    progress(f"Reading {counted(len(selection.keys), 'log')}")
    examples = {
        log: Example(
            fold=fold_of[group_of[log]],
            table=features.table_of(blind(selection.logs[log], Settings())),
            blame=_blame(key),
            marked=frozenset(key.votes),
        )
        for log, key in selection.keys.items()
    }
    crossfit, without = CrossFit(list(examples.values()), chosen.trees, chosen.seed), []
    for fold in range(FOLDS):
        progress(f"Training without fold {fold + 1} of {FOLDS}")
        without.append(crossfit.scorer(fold))
    progress("Training on every fold")
    top = {
        log: picks(without[each.fold].contributions(each.table).sum(axis=1))[0]
        for log, each in examples.items()
    }
    folds = {key: fold_of[group] for key, group in group_of_key.items() if group in fold_of}
    return Weights(
        version=features.VERSION,
        features=features.NAMES,
        whole=crossfit.scorer(),
        without=tuple(without),
        folds=dict(sorted(folds.items())),
        report=report_on(selection, len(fold_of), top),
    )


def _labelled(logs: Sequence[Log]) -> Selection:
    if not any(isinstance(log, GoldLog) or log.references for log in logs):
        raise ValueError(
            "No log has gold or a reference, so the ranker has nothing to learn from. "
            "Give it a project's export, or logs that carry labels."
        )
    return select(logs, None)


def _deal(tasks: set[str], seed: int) -> dict[str, int]:
    """Even folds that depend on which tasks there are, and not on what their labels say."""
    if len(tasks) < FEWEST_TASKS:
        raise ValueError(
            f"The ranker needs labelled logs of at least {FEWEST_TASKS} different tasks, so that "
            f"some can be held out. These have {len(tasks)}. Label more, or use rules."
        )
    order = sorted(tasks, key=lambda task: hashlib.sha256(f"{seed}:{task}".encode()).digest())
    return {task: place % FOLDS for place, task in enumerate(order)}


def _blame(key: Key) -> Floats:
    blame, most = np.zeros(len(key.speakers)), max(key.votes.values())
    for step, votes in key.votes.items():
        blame[step] = 1 if step in key.targets else _NON_TARGET * votes / most
    return blame / float(blame.sum())
