"""What judging a run would cost, before any call."""

from annotate.jobs.running import Progress
from annotate.judging import docket
from annotate.runs import bases
from annotate.runs.models import Run
from attribution.llm import Model
from attribution.scoring.judge import question
from attribution.values import Value

REPLY_TOKENS = 150
"""A rationale and three scores. A reasoning model spends more."""


class Cost(Value):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def with_call(self, input_tokens: int) -> "Cost":
        return Cost(
            calls=self.calls + 1,
            input_tokens=self.input_tokens + input_tokens,
            output_tokens=self.output_tokens + REPLY_TOKENS,
        )


class JudgeEstimate(Value):
    judge: str
    steps: int
    """Those that both the run and the people marked."""
    due: int
    """Those without a verdict on their present texts. Some may need no call."""
    missing: int
    too_long: int
    """Due or missing steps whose texts do not fit this judge. They get no call."""
    cost: Cost
    retry_cost: Cost
    """What trying the missing ones again would add."""

    @property
    def suggested_budget(self) -> int:
        return (int((self.cost.tokens + self.retry_cost.tokens) * 1.25) // 1000 + 1) * 1000


def estimate(run: Run, model: Model, progress: Progress) -> JudgeEstimate:
    basis = bases.named(run.project, run.against)
    steps = due = missing = too_long = 0
    costs = {True: Cost(), False: Cost()}
    for entry in docket.entries(run, model.name, basis, docket.logs_of(run, basis), progress):
        steps += 1
        due += entry.due
        missing += entry.standing == "missing"
        if (entry.due or entry.standing == "missing") and not entry.elsewhere:
            if asked := question(entry.case, model.budget):
                costs[entry.due] = costs[entry.due].with_call(asked.estimate_tokens())
            else:
                too_long += 1
    return JudgeEstimate(
        judge=model.name,
        steps=steps,
        due=due,
        missing=missing,
        too_long=too_long,
        cost=costs[True],
        retry_cost=costs[False],
    )
