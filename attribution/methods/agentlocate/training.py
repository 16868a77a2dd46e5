"""`rashomon train --method agentlocate`: split, vote, build the examples, tune and save."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from attribution.counting import counted
from attribution.formats.writing import dump_line, json_line
from attribution.llm import Budget, Model
from attribution.llm.allowance import Allowance
from attribution.logs import Log
from attribution.methods.agentlocate import teaching
from attribution.methods.agentlocate.examples import Example, examples
from attribution.methods.agentlocate.judges import JUDGES
from attribution.methods.agentlocate.lessons import Lesson
from attribution.methods.agentlocate.local import LocalModel
from attribution.methods.agentlocate.options import TrainingOptions
from attribution.methods.agentlocate.report import Report
from attribution.methods.agentlocate.splitting import keys_of_tasks, split
from attribution.methods.agentlocate.trained import (
    EXAMPLES,
    HELD_OUT,
    METHOD,
    RECORD,
    Record,
    require_extra,
)
from attribution.methods.blinding import blind
from attribution.methods.settings import Settings
from attribution.methods.weights import writing

__all__ = ["BASE_MODEL", "Report", "TrainingOptions", "train"]

BASE_MODEL = "Qwen/Qwen2.5-1.5B-Instruct"


def train(
    logs: Sequence[Log],
    output: Path,
    *,
    options: Mapping[str, Any] | None = None,
    progress: Callable[[str], None] = lambda text: None,
    model: Model | None = None,
    base_model: str | None = None,
    settings: Settings | None = None,
    replies: Path | None = None,
    allowance: Allowance | None = None,
) -> Report:
    """`model` is judge and evaluators for the vote. Without one, the base model is.

    ValueError says what is wrong with the input, or why the vote was not finished.
    """
    chosen = TrainingOptions.checked(options or {}, f"{METHOD}'s training")
    settings = settings or Settings()
    if model and chosen.labels == "gold":
        raise ValueError("Tuning on gold labels asks no model. Leave the model out.")
    logs = _once_each(logs)
    parts = split(logs, chosen.held_out_percent, chosen.seed)
    usable, left_out = teaching.usable(parts.train, chosen)
    left_out |= parts.left_out
    _require_some(usable, left_out)
    require_extra()
    from attribution.methods.agentlocate.network import Network
    from attribution.methods.agentlocate.tuning import tokens_of, tune

    with writing(output, METHOD) as folder:
        progress(f"Loading {base_model or BASE_MODEL}.")
        network, budget = Network(base_model or BASE_MODEL), Budget(chosen.context_tokens)
        if network.longest and network.longest < budget.context_tokens:
            raise ValueError(
                f"{network.base} reads {network.longest:,} tokens. Lower the option context_tokens."
            )
        if chosen.labels == "gold":
            taught = teaching.by_gold(usable)
        else:
            model = model or LocalModel(network.name, budget.context_tokens, network)
            taught = teaching.by_vote(usable, model, chosen, settings, replies, allowance, progress)
        left_out |= taught.left_out

        def length(example: Example) -> int:
            return sum(map(len, tokens_of(network, example)))

        rows: list[tuple[Log, Lesson, Example]] = []
        for log, lesson in taught.lessons:
            made = examples(blind(log, settings), lesson, chosen.judge, budget, length)
            rows += [(log, lesson, example) for example in made]
            if not made:
                left_out[log.id] = "its target leaves the log no room in the context"
        _require_some(rows, left_out)
        progress(f"Tuning on {counted(len(rows), 'example')}.")
        before, after = tune(network, [example for *_, example in rows], chosen, folder, progress)
        trained = {log.id for log, *_ in rows}
        record = Record(
            base_model=network.base,
            revision=network.revision,
            judge=chosen.judge,
            view=settings.view,
            show_expected_answer=settings.show_expected_answer,
            context_tokens=budget.context_tokens,
            prompt_version=JUDGES[chosen.judge].prompt_version,
            trained_task_keys=keys_of_tasks(logs, trained),
            held_out_logs=tuple(log.id for log in parts.test),
            options=chosen.model_dump(),
            teacher=model.name if model else "",
            loss_before=before,
            loss_after=after,
        )
        (folder / RECORD).write_text(record.model_dump_json(indent=2) + "\n", encoding="utf-8")
        (folder / EXAMPLES).write_bytes(b"".join(_line(*row) for row in rows))
        if parts.test:
            (folder / HELD_OUT).write_bytes(b"".join(map(dump_line, parts.test)))
    return Report(
        output=output,
        record=record,
        trained_logs=tuple(sorted(trained)),
        examples=len(rows),
        left_out=Counter(left_out.values()),
        usage=taught.usage,
        reused_replies=taught.reused,
    )


def _once_each(logs: Sequence[Log]) -> list[Log]:
    """By id, so that the order of the files decides nothing."""
    by_id: dict[str, Log] = {}
    for log in logs:
        if by_id.setdefault(log.id, log) != log:
            raise ValueError(f"Several logs have the id {log.id!r}. Give each its own.")
    if not by_id:
        raise ValueError("There are no logs to train on.")
    return [by_id[name] for name in sorted(by_id)]


def _require_some(found: Sequence[object], left_out: Mapping[str, str]) -> None:
    if not found:
        causes = [f"{counted(n, 'log')}: {why}" for why, n in Counter(left_out.values()).items()]
        cause = "; ".join(causes) or "Every log is in the test partition"
        raise ValueError(f"No log is left to train on. {cause}.")


def _line(log: Log, lesson: Lesson, example: Example) -> bytes:
    return json_line(
        {
            "log": log.id,
            "task": log.task,
            **lesson.model_dump(mode="json", include={"hypothesis", "feedback"}),
            "location": {"step": lesson.step, "agent": lesson.agent},
            "instructions": example.question.system_prompt,
            "material": example.question.material,
            "target": example.target,
        }
    )
