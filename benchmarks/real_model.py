"""Runs every method against a real model, and fails unless each gives a valid prediction.

    make real-model MODEL=openai:NAME BASE_URL=http://127.0.0.1:8080/v1

It shows that prompts, schemas and parsing work with a real server, and how the estimate of
tokens compares with that server's count. It says nothing of how good the model is.
"""

import sys
from collections import Counter
from pathlib import Path

import click

from attribution import RunStopped, attribute, estimate, load_logs
from attribution.labels import Prediction, Usage
from attribution.llm import Budget, Model, Question, Reply, connect
from attribution.llm.model import Shape
from attribution.logs import Log
from attribution.methods import METHODS, Estimate, Method

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures" / "logs.jsonl"

TIMEOUT = 1800
"""A model on one busy core may write a token a second."""


class Measured:
    """A model that keeps our count of each prompt beside the server's."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.counts: list[tuple[int, int]] = []

    @property
    def name(self) -> str:
        return self._model.name

    @property
    def budget(self) -> Budget:
        return self._model.budget

    def ask(self, question: Question[Shape]) -> Reply[Shape]:
        reply = self._model.ask(question)
        if reply.input_tokens:
            self.counts.append((question.estimate_tokens(), reply.input_tokens))
        return reply


@click.command()
@click.option("--model", "name", required=True, help="PROVIDER:NAME")
@click.option("--base-url", required=True)
@click.option("--context-tokens", type=int)
@click.option("--quick", is_flag=True, help="Stop each method at its first valid prediction.")
@click.option("--path", type=click.Path(path_type=Path), default=FIXTURES, help="Other logs.")
def main(name: str, base_url: str, context_tokens: int | None, quick: bool, path: Path) -> None:
    try:
        model = connect(name, base_url=base_url, context_tokens=context_tokens, timeout=TIMEOUT)
        logs = load_logs(path)
        methods = [method for method in METHODS.values() if method.needs_model]
        failed = [method.name for method in methods if not _works(method, logs, model, quick)]
    except (ValueError, RunStopped) as error:
        raise click.ClickException(str(error)) from None
    if failed:
        sys.exit(f"No valid prediction from: {', '.join(failed)}")


def _works(method: Method, logs: list[Log], model: Model, quick: bool) -> bool:
    measured = Measured(model)
    cost, used, outcomes = Estimate(), Usage(), Counter[str]()
    for log in logs:
        cost += estimate(log, method, measured, samples=1)
        [prediction] = attribute(log, method, measured, samples=1)
        used += prediction.usage or Usage()
        outcomes[_outcome(log, prediction)] += 1
        if quick and outcomes["valid"]:
            break
    click.echo(f"{method.name}: {', '.join(f'{n} {what}' for what, n in outcomes.items())}")
    click.echo(f"  calls    {used.calls:,}, estimated {cost.calls:,}, at most {cost.most_calls:,}")
    click.echo(
        f"  input    {used.input_tokens:,}, estimated {cost.input_tokens:,}, "
        f"at most {cost.most_input_tokens:,}"
    )
    click.echo(f"  output   {used.output_tokens:,}, estimated {cost.output_tokens:,}")
    if ratios := [ours / theirs for ours, theirs in measured.counts]:
        click.echo(
            f"  our count of a prompt over the server's: {min(ratios):.2f} to {max(ratios):.2f}"
        )
    return outcomes["valid"] > 0


def _outcome(log: Log, prediction: Prediction) -> str:
    """Valid: it names a step of the log, with a reason."""
    if prediction.failure:
        return f"failed as {prediction.failure}"
    if not prediction.steps:
        return "blamed no step"
    inside = [entry for entry in prediction.steps if entry.step in range(len(log.steps))]
    if not inside:
        return "outside the log"
    return "valid" if any(entry.reason for entry in inside) else "without a reason"


if __name__ == "__main__":
    main()
