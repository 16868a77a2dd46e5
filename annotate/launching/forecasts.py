"""What a run will take, worked out before anything is paid."""

import random
from collections.abc import Sequence
from math import ceil

from pydantic import Field

from annotate.launching import catalogue, judges
from annotate.launching.plans import Plan
from annotate.logs import storage
from annotate.logs.models import Log
from attribution.counting import counted
from attribution.llm import Model
from attribution.methods import Estimate, estimate_sample

LOGS_READ = 30
_HEADROOM = 1.25
_THINKING_TOKENS = 1000
"""For each call, in the suggested budget: a reasoning model's thinking is paid for too."""


class Forecast(Estimate):
    """Tokens are counted without the model's tokenizer, in a way that errs high."""

    logs: int
    logs_read: int = Field(description="If fewer than `logs`, the figures are scaled up.")
    samples: int = Field(description="Over all logs and models.")
    suggested_budget_tokens: int | None = Field(description="Null for a method with no model.")
    least_seconds: float | None = Field(description="What the rate limit allows, if there is one.")
    warnings: tuple[str, ...]

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def forecast(plan: Plan) -> Forecast:
    log_ids = list(plan.logs().order_by("step_count", "pk").values_list("pk", flat=True))
    recipe = plan.recipe
    read = _spread(log_ids) if recipe.takers else []
    models: Sequence[Model | None] = recipe.models or [None]
    sums = [Estimate() for _ in models]
    for row in Log.objects.filter(pk__in=read):
        [log] = storage.load([row])
        alike = {model and model.budget: model for model in models}
        costs = {
            budget: estimate_sample(recipe.method, log, model, recipe.settings)
            for budget, model in alike.items()
        }
        sums = [so_far + costs[m and m.budget] for so_far, m in zip(sums, models, strict=True)]
    shares = [_scaled(each * plan.samples * len(log_ids), len(read) or 1) for each in sums]
    total = sum(shares, Estimate())
    waits = [
        60 * share.calls / limit
        for share, model in zip(shares, models, strict=True)
        if model and (limit := catalogue.calls_a_minute(model.name))
    ]
    return Forecast(
        **dict(total),
        logs=len(log_ids),
        logs_read=len(read or log_ids),
        samples=len(log_ids) * plan.samples_a_log,
        suggested_budget_tokens=_suggested(total) if read else None,
        least_seconds=max(waits, default=None),
        warnings=(
            *recipe.method.cautions(recipe.settings, plan.samples),
            *_on_tuning(plan),
            *_on_scores(plan),
        ),
    )


def _spread(by_length: list[int]) -> list[int]:
    """One log from each equal share of them, since length is what makes a log dear."""
    if len(by_length) <= LOGS_READ:
        return by_length
    chance, share = random.Random(0), len(by_length) / LOGS_READ
    return [by_length[int((place + chance.random()) * share)] for place in range(LOGS_READ)]


def _scaled(estimate: Estimate, divisor: int) -> Estimate:
    return Estimate(**{name: round(value / divisor) for name, value in estimate})


def _suggested(total: Estimate) -> int:
    likely = total.input_tokens + total.output_tokens
    tokens = max(ceil(likely * _HEADROOM) + total.calls * _THINKING_TOKENS, 1000)
    unit: int = 10 ** (len(str(tokens)) - 2)
    return ceil(tokens / unit) * unit


def _on_tuning(plan: Plan) -> list[str]:
    if not plan.judge or not (seen := judges.tuned_on(plan.judge, plan.logs())):
        return []
    scores = "" if plan.only else " They score 0, so choose a split that it was not tuned on."
    logs = counted(seen, "log")
    return [f"The judge was tuned on the tasks of {logs} here, and will not judge those.{scores}"]


def _on_scores(plan: Plan) -> list[str]:
    if plan.only:
        return []
    answered = plan.basis.logs(plan.split)
    if not answered.exists():
        return [f"There is nothing yet in {plan.basis.label} to score this run against."]
    if unasked := answered.exclude(pk__in=plan.logs().values("pk")).count():
        return [
            f"The run leaves out {counted(unasked, 'log')} in {plan.basis.label}. "
            "A log without a prediction scores 0."
        ]
    return []
