"""Model labels as JSON Lines and as CSV, in shapes that no reader of logs or labels accepts.

The log is nested, so a line is neither a log nor gold. The sheet has no annotator and no `step`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from annotate.prelabeling.unreached import Measured
from annotate.runs.models import Run, RunState
from attribution.formats.spreadsheet import Cell, csv_lines
from attribution.formats.writing import json_line
from attribution.labels import Prediction
from attribution.logs import Log
from attribution.pooling import PooledStep, answered, pool
from attribution.scoring.measures import HEADLINES
from attribution.values import FORMAT_VERSION

KIND = "model-labelled"
NOTICE = "A model made these labels. No person has checked them, and they are not gold."

Labelled = Iterable[tuple[Log, Sequence[Prediction]]]

_BOUNDS = ("value", "low", "high")
_HEADER = (
    *("kind", "model_labelled_log", "split", "predicted_step", "rank", "named_by", "samples"),
    *("confidence", "agent", "category", "model_reason", "model_ideal_action"),
    *("run", "model", "method", "settings", "prompt_version", "run_marks"),
    *("scored_against", "scored_logs", "scored_logs_predicted", "measured_at", "why_no_score"),
    *(f"{name}_{bound}" for name in HEADLINES for bound in _BOUNDS),
)


def _jsonl(logs: Labelled, run: Run, measured: Measured) -> Iterator[bytes]:
    about = {
        "run": {
            "name": run.name,
            "model": run.model,
            "method": run.method,
            "settings": run.settings,
            "prompt_version": run.prompt_version,
            "saw_expected_answer": run.saw_expected_answer,
            "invented": run.invented,
            "stopped_early": run.state == RunState.STOPPED,
            "marks": run.marks,
        },
        **measured.model_dump(mode="json", include=set(Measured.model_fields)),
    }
    for log, tries in logs:
        steps, impossible = _ranked(log, tries)
        yield json_line(
            {
                "version": FORMAT_VERSION,
                "kind": KIND,
                "notice": NOTICE,
                "model_labels": [
                    each.model_dump(mode="json", exclude={"votes"}) | {"named_by": each.votes}
                    for each in steps
                ],
                "impossible_steps": impossible,
                "samples": len(answered(tries)),
                "failed_samples": len(tries) - len(answered(tries)),
                "notes": list(dict.fromkeys(note for each in tries for note in each.notes)),
                **about,
                "model_labelled_log": log.model_dump(mode="json"),
            }
        )


def _csv(logs: Labelled, run: Run, measured: Measured) -> Iterator[bytes]:
    settings = json_line(run.settings).decode().strip()
    about: list[Cell] = [run.name, run.model, run.method, settings, run.prompt_version]
    about.append("; ".join(run.marks))
    if score := measured.score:
        about += [score.basis, score.logs, score.predicted, score.measured_at.isoformat(), None]
        about += [getattr(score.metrics[name], bound) for name in HEADLINES for bound in _BOUNDS]
    else:
        about += [*[None] * 4, measured.why_no_score, *[None] * len(HEADLINES) * len(_BOUNDS)]
    rows = (
        [
            *(KIND, log.id, log.split, each.step, each.rank, each.votes, len(answered(tries))),
            *(each.confidence, each.agent, each.category),
            *("\n\n".join(each.reasons), "\n\n".join(each.ideal_actions)),
            *about,
        ]
        for log, tries in logs
        for each in _ranked(log, tries)[0]
    )
    return csv_lines(_HEADER, rows)


def _ranked(log: Log, tries: Sequence[Prediction]) -> tuple[list[PooledStep], list[int]]:
    """A step outside the log is no label. The others keep the ranks at which they are scored."""
    pooled, real = pool(tries), range(len(log.steps))
    impossible = [each.step for each in pooled if each.step not in real]
    return [each for each in pooled if each.step in real], impossible


@dataclass(frozen=True)
class Format:
    media_type: str
    lines: Callable[[Labelled, Run, Measured], Iterator[bytes]]


FORMATS = {"jsonl": Format("application/x-ndjson", _jsonl), "csv": Format("text/csv", _csv)}
