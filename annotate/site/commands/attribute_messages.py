"""What `rashomon attribute` says on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import click
from rich.console import Console
from rich.progress import Progress

from annotate.site.commands.reporting import harmless
from attribution.batches.batch import GRACE_SECONDS, Batch
from attribution.batches.plan import Plan
from attribution.counting import counted
from attribution.llm import Failure
from attribution.llm.allowance import Allowance

RESUME = "Every reply so far is stored; run the same command again to go on."

_LINE_SECONDS = 10
_ROOM_FAILURES = {Failure.CUT, Failure.TOO_LONG, Failure.TRUNCATED}

Watch = Callable[[float], None]
Aside = Callable[[], AbstractContextManager[None]]


def estimate(plan: Plan, allowance: Allowance) -> None:
    if not plan.method.takes_model:
        _say(f"{plan.method.name} reads {counted(len(plan.logs), 'log')}, and calls no model.")
        return
    cost = plan.estimate()
    calls = counted(cost.calls, "call") + _most(cost.calls, cost.most_calls)
    read = counted(cost.input_tokens, "input token")
    read += _most(cost.input_tokens, cost.most_input_tokens)
    work = f"{counted(len(plan.logs), 'log')}, {counted(plan.samples_a_log, 'sample')} each"
    _say(f"Estimate for {work}: {calls}, {read}, about {cost.output_tokens:,} output tokens.")
    for model in filter(None, plan.models):
        _say(f"Logs are fitted to {model.budget.context_tokens:,} tokens for {model.name}.")
    budgets = [
        (allowance.budget_calls, cost.calls),
        (allowance.budget_tokens, cost.input_tokens + cost.output_tokens),
    ]
    if any(budget is not None and budget < likely for budget, likely in budgets):
        _say("warning: The budget is below the estimate, so the run may stop early.")
    for caution in plan.cautions():
        _say(f"warning: {caution}")


def stored(replies: int, *, fresh: bool) -> None:
    use = "They are discarded." if fresh else "The estimate counts them, but they are free."
    _say(f"Replies stored by an earlier run: {replies:,}. {use}")


@contextmanager
def progress(batch: Batch) -> Iterator[tuple[Watch, Aside]]:
    """On a terminal, a bar that can stand aside for a diagnosis. Elsewhere, occasional lines."""

    def status(fraction: float) -> str:
        samples, spent = len(batch.plan.tries), batch.allowance.spent
        done = f"{round(fraction * samples):,} of {counted(samples, 'sample')}"
        return f"{done}, {counted(spent.calls, 'call')}, {counted(spent.tokens, 'token')}"

    console = Console(stderr=True)
    if not console.is_terminal:
        yield _now_and_then(status), nullcontext
        return
    with Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(status(0), total=1)

        @contextmanager
        def aside() -> Iterator[None]:
            bar.stop()
            yield
            bar.start()

        yield lambda done: bar.update(task, completed=done, description=status(done)), aside


def stopping() -> None:
    _say(
        f"Stopping. Calls under way get {GRACE_SECONDS:.0f} seconds to finish; "
        "press Ctrl+C again to abandon them."
    )


def outcome(batch: Batch) -> None:
    spent = batch.allowance.spent
    finished = f"Samples finished: {batch.finished:,} of {len(batch.plan.tries):,}."
    calls = (
        f" New calls: {spent.calls:,}, with {spent.input_tokens:,} input and "
        f"{spent.output_tokens:,} output tokens by the server's count."
    )
    _say(finished + calls if batch.plan.method.takes_model else finished)
    if batch.reused and batch.replies:
        _say(
            f"Replies reused: {batch.reused:,}, from {batch.replies.path}. "
            "This is not an independent run; --fresh makes one."
        )
    for kind, count in sorted(batch.failures.items()):
        _say(f"warning: {counted(count, 'sample')} failed: {Failure(kind).describe()}.")
    if batch.astray:
        _say(f"warning: {counted(batch.astray, 'sample')} named a step that is not in the log.")
    if _ROOM_FAILURES & batch.failures.keys():
        _say("Check that --context-tokens is the model's context. A reply gets a quarter of it.")
    if batch.failures.keys() - {Failure.TRAINED_ON}:
        _say("Add --retry-failed to ask again for the failed samples alone.")


def _now_and_then(status: Callable[[float], str]) -> Watch:
    last = time.monotonic()

    def watch(fraction: float) -> None:
        nonlocal last
        if time.monotonic() - last >= _LINE_SECONDS:
            last = time.monotonic()
            _say(f"{status(fraction)}.")

    return watch


def _most(likely: int, most: int) -> str:
    return f" (at most {most:,})" if most > likely else ""


def _say(line: str) -> None:
    click.echo(harmless(line), err=True)
