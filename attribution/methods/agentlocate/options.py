"""What may be chosen, for a run and for training."""

from typing import Annotated, Literal

from pydantic import Field

from attribution.llm.budget import SMALLEST_CONTEXT
from attribution.methods.agentlocate.judges import Mode
from attribution.methods.settings import Options

_Judge = Annotated[
    Mode,
    Field(
        title="Judge",
        description="Whether the judge reads the whole log, or one more step each call.",
    ),
]


class LocateOptions(Options):
    judge: _Judge = "all-at-once"
    evaluators: bool = Field(
        True,
        title="Evaluators",
        description="Three evaluators check the judge and vote. Without them, the judge is alone.",
    )


class StepwiseOptions(LocateOptions):
    """For a judge that was tuned step by step."""

    judge: _Judge = "step-by-step"


class TrainingOptions(Options):
    labels: Literal["vote", "gold"] = Field(
        "vote",
        title="Labels",
        description="What the judge learns: the evaluators' vote, or the gold or references alone.",
    )
    judge: _Judge = "all-at-once"
    held_out_percent: int = Field(
        20,
        ge=0,
        le=90,
        title="Held out",
        description="The share of logs kept for testing, by task. A release's partitions win.",
    )
    context_tokens: int = Field(
        4096,
        ge=SMALLEST_CONTEXT,
        le=262_144,
        title="Context",
        description="The judge's context, in training and in use. Memory grows with it.",
    )
    rank: int = Field(16, ge=1, le=256, title="Rank", description="Of the LoRA adapter.")
    epochs: int = Field(3, ge=1, le=100, title="Epochs", description="Passes over the examples.")
    batch_size: int = Field(
        4, ge=1, le=256, title="Batch size", description="Examples for each update."
    )
    learning_rate: float = Field(
        2e-4,
        gt=0,
        le=0.1,
        title="Learning rate",
        description="At the first update. It then falls evenly.",
    )
    seed: int = Field(
        0, ge=0, lt=2**32, title="Seed", description="Decides the split, the start and the order."
    )
