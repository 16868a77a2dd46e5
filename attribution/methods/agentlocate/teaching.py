"""A lesson for each training log. The vote runs as any other batch: stored, and within budget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from attribution.batches.batch import PARALLEL, Batch
from attribution.batches.plan import Plan
from attribution.counting import counted
from attribution.labels import GoldLog, Prediction, Usage
from attribution.llm import Failure, Model
from attribution.llm.allowance import Allowance
from attribution.llm.reply_file import ReplyFile
from attribution.logs import Log
from attribution.methods.agentlocate.lessons import Lesson, from_gold, from_vote
from attribution.methods.agentlocate.local import LocalModel
from attribution.methods.agentlocate.method import AgentLocate
from attribution.methods.agentlocate.options import TrainingOptions
from attribution.methods.settings import Settings
from attribution.scoring.keys import Key, LeftOut, key_from_references, key_from_votes


@dataclass
class Taught:
    lessons: list[tuple[Log, Lesson]] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)
    reused: int = 0


def usable(logs: Sequence[Log], options: TrainingOptions) -> tuple[list[Log], dict[str, str]]:
    """The logs that can teach something, and why each other cannot. A vote needs no label."""
    left_out = {}
    for log in logs:
        if options.labels == "gold":
            if isinstance(key := _key(log), LeftOut):
                left_out[log.id] = key.reason
        elif log.succeeded:
            left_out[log.id] = "the run succeeded"
    return [log for log in logs if log.id not in left_out], left_out


def by_gold(logs: Sequence[Log]) -> Taught:
    return Taught([(log, from_gold(log, key)) for log in logs if isinstance(key := _key(log), Key)])


def by_vote(
    logs: Sequence[Log],
    model: Model,
    options: TrainingOptions,
    settings: Settings,
    replies: Path | None,
    allowance: Allowance | None,
    progress: Callable[[str], None],
) -> Taught:
    voting = settings.model_copy(update={"options": {"judge": options.judge}})
    plan, taught = Plan(logs, AgentLocate(), [model], voting), Taught()
    cost = plan.estimate()
    progress(
        f"Asking {model.name} about {counted(len(logs), 'log')}: about "
        f"{counted(cost.calls, 'call')} and {counted(cost.input_tokens, 'input token')}."
    )

    def learn(log: Log, samples: list[Prediction]) -> None:
        [sample] = samples
        taught.usage += sample.usage or Usage()
        if lesson := from_vote(sample):
            taught.lessons.append((log, lesson))
        elif sample.failure:
            taught.left_out[log.id] = Failure(sample.failure).describe()
        else:
            taught.left_out[log.id] = "no evaluator cast a valid vote"
        progress(f"Voted on {len(taught.lessons) + len(taught.left_out):,} of {len(logs):,}.")

    try:
        batch = Batch(
            plan,
            allowance or Allowance(),
            ReplyFile(replies) if replies else None,
            parallel=1 if isinstance(model, LocalModel) else PARALLEL,
        )
        batch.run(learn)
    except OSError as failure:
        raise ValueError(f"The replies cannot be stored: {failure}") from None
    if batch.finished < len(logs):
        kept = " The replies so far are stored, so the same command resumes." if replies else ""
        raise ValueError(
            f"{batch.hindrance} The vote was finished on {batch.finished:,} of "
            f"{counted(len(logs), 'log')}, so nothing was tuned.{kept}"
        )
    taught.reused = batch.reused
    return taught


def _key(log: Log) -> Key | LeftOut:
    return key_from_votes(log) if isinstance(log, GoldLog) else key_from_references(log)
