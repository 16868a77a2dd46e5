"""How often a real model's merges pass the checks, and what they cost.

python benchmarks/merge.py openai:NAME fixtures/logs.jsonl --labels fixtures/labels.csv
"""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import click

from attribution.consensus import rank_steps
from attribution.formats import Problem, list_files, read_gold, read_label_sheets
from attribution.labels import Annotation, GoldLog, GoldStep
from attribution.llm import ModelError, connect
from attribution.logs import Log
from attribution.merging import CONTEXT_STEPS, Merged, merge, needs_model

Item = TypeVar("Item")

INPUT = click.Path(exists=True, path_type=Path)


@dataclass(frozen=True)
class Case:
    log: Log
    step: GoldStep


@click.command()
@click.argument("spec", metavar="PROVIDER:NAME")
@click.argument("paths", nargs=-1, required=True, type=INPUT)
@click.option("--labels", multiple=True, type=INPUT, help="A label sheet for the logs in PATHS.")
@click.option("--base-url")
@click.option("--context-tokens", type=int)
@click.option("--steps", default=12, type=click.IntRange(1), help="How many to draw (12).")
@click.option("--seed", default=0, help="Decides which steps are drawn.")
@click.option("--show", is_flag=True, help="Print each accepted merge beside its sources.")
def main(
    spec: str,
    paths: tuple[Path, ...],
    labels: tuple[Path, ...],
    base_url: str | None,
    context_tokens: int | None,
    steps: int,
    seed: int,
    show: bool,
) -> None:
    """Merge steps of a gold export, or of logs with a label sheet. Each costs one or two calls."""
    try:
        model = connect(spec, base_url=base_url, context_tokens=context_tokens)
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    cases = read_cases(paths, labels)
    if not cases:
        raise click.ClickException("No step has several different texts. Is --labels missing?")
    results: list[Merged] = []
    started = time.perf_counter()
    try:
        for case in random.Random(seed).sample(cases, min(steps, len(cases))):
            number = case.step.step
            context = case.log.steps[max(0, number - CONTEXT_STEPS) : number + 1]
            results.append(merge(case.step, context, model))
            click.echo(f"{case.log.id}, step {number}: {outcome(results[-1])}", err=True)
            if show and results[-1].step.merge.method == "model":
                click.echo(side_by_side(results[-1].step), err=True)
    except ModelError as error:
        raise click.ClickException(str(error)) from None
    finally:
        click.echo(f"{model.name}: {len(results)} of {len(cases)} steps with several texts")
        click.echo(summary(results, time.perf_counter() - started))


def read_cases(paths: Sequence[Path], labels: Sequence[Path]) -> list[Case]:
    logs = usable(read_gold(usable(list_files(paths))))
    step_counts = {log.id: len(log.steps) for log in logs}
    annotations: defaultdict[str, list[Annotation]] = defaultdict(list)
    if labels:
        for sheet in usable(read_label_sheets(usable(list_files(labels)), step_counts)):
            for entry in sheet.entries:
                annotations[entry.log].append(entry.annotation)
    return [
        Case(log, step)
        for log in logs
        for step in gold_of(log, annotations[log.id])
        if needs_model(step)
    ]


def gold_of(log: Log, annotations: Sequence[Annotation]) -> Sequence[GoldStep]:
    if annotations:
        return rank_steps([step.agent for step in log.steps], annotations)
    return log.gold if isinstance(log, GoldLog) else ()


def usable(items: Iterable[Item | Problem]) -> list[Item]:
    kept = []
    for item in items:
        if not isinstance(item, Problem):
            kept.append(item)
        elif item.severity == "error":
            raise click.ClickException(str(item))
    return kept


def outcome(result: Merged) -> str:
    if result.step.merge.method == "verbatim":
        return result.step.merge.note
    return "Accepted" if result.calls == 1 else "Accepted on retry"


def side_by_side(step: GoldStep) -> str:
    lines = []
    for part in ("reason", "ideal_action"):
        lines.append(f"  {part}")
        lines += [f"    {view.annotator}: {getattr(view, part)}" for view in step.perspectives]
        lines += [
            f"    => {point.text} [{', '.join(point.sources)}]"
            for point in getattr(step.merge, part)
        ]
    return "\n".join(lines)


def summary(results: Sequence[Merged], seconds: float) -> str:
    rows = Counter({"Accepted": 0, "Accepted on retry": 0})
    rows.update(outcome(result) for result in results)
    rows["Calls"] = sum(result.calls for result in results)
    rows["Input tokens"] = sum(result.input_tokens for result in results)
    rows["Output tokens"] = sum(result.output_tokens for result in results)
    rows["Seconds"] = round(seconds)
    return "\n".join(f"{count:>8,}  {name}" for name, count in rows.items())


if __name__ == "__main__":
    main()
