"""The ranker's accuracy on held-out tasks, and on other systems' logs.

python benchmarks/ranker.py PATH
"""

import time
import warnings
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, stdev

import click

from attribution import attribute, load_logs, planted, score
from attribution.labels import Prediction
from attribution.logs import Log
from attribution.methods.ranker import Ranker, Weights
from attribution.methods.ranker.method import HELD_OUT
from attribution.methods.ranker.report import best_constant
from attribution.methods.ranker.training import FEWEST_TASKS, fit
from attribution.scoring.selection import select
from attribution.tasks import task_groups

SEEDS = (0, 1, 2, 3, 4)
PLANTED_EACH = 10

Figures = dict[str, float]


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--seed", "seeds", multiple=True, type=int, default=SEEDS, help="Repeat it (0 to 4).")
@click.option("--trees", type=int, help="Fewer than the default, for a quick look.")
@click.option(
    "--other",
    type=click.Path(exists=True, path_type=Path),
    help="Other systems' logs, to count how many get no confidence.",
)
def main(path: Path, seeds: Sequence[int], trees: int | None, other: Path | None) -> None:
    """Cross-validate on the labelled logs in PATH, such as Who&When's folder."""
    try:
        with warnings.catch_warnings(action="ignore"):
            logs, foreign = load_logs(path), load_logs(other) if other else []
        results = measure_all(logs, foreign, seeds, {} if trees is None else {"trees": trees})
    except ValueError as failure:
        raise click.ClickException(str(failure)) from None
    click.echo(f"Mean ± standard deviation [lowest, highest] over the seeds {list(seeds)}")
    for title, runs in results.items():
        click.echo(f"\n{title}")
        for name in dict.fromkeys(name for each in runs for name in each):
            values = [each[name] for each in runs if name in each]
            spread = (
                f" ± {stdev(values):.3f} [{min(values):.3f}, {max(values):.3f}]"
                f", first {values[0]:.3f}"
                if len(set(values)) > 1
                else ""
            )
            some = f" (only {len(values)} of the seeds)" if len(values) < len(runs) else ""
            click.echo(f"  {name:<38}{mean(values):.3f}{spread}{some}")


def measure_all(
    given: Sequence[Log], foreign: Sequence[Log], seeds: Sequence[int], options: dict[str, int]
) -> dict[str, list[Figures]]:
    labelled = select(given, None).logs
    task_of = dict(zip((log.id for log in given), task_groups(given), strict=True))
    splits: defaultdict[str, list[Log]] = defaultdict(list)
    for log in labelled.values():
        splits[log.split].append(log)
    synthetic = planted.logs(each=PLANTED_EACH)
    results: defaultdict[str, list[Figures]] = defaultdict(list)

    def add(title: str, weights: Weights, logs: Sequence[Log], *, known: bool) -> None:
        results[f"{title} ({len(logs)} logs)"].append(measure(weights, logs, known=known))

    for seed in seeds:
        click.echo(f"Seed {seed}", err=True)
        start = time.process_time()
        weights = Weights.loads(fit(given, options | {"seed": seed}).dumps())
        results["Training"].append({"CPU seconds": time.process_time() - start})
        # The weights' own folds are the cross-validation.
        for split, logs in splits.items():
            add(f"Five folds by task: {split!r}", weights, logs, known=True)
        add("Trained on all, tested on planted faults", weights, synthetic, known=False)
        if foreign:
            results[f"Trained on all, run on the other logs ({len(foreign)} logs)"].append(
                sureness(attribute(foreign, Ranker(weights), parallel=1))
            )
        if seed != seeds[0]:
            continue
        for split, logs in splits.items():
            seen = {task_of[log.id] for log in logs}
            others = [log for log in labelled.values() if task_of[log.id] not in seen]
            if others and len(seen) >= FEWEST_TASKS:
                weights = fit(logs, options | {"seed": seed})
                add(
                    f"Trained on {split!r}, tested on the others' unshared tasks, first seed",
                    weights,
                    others,
                    known=False,
                )
    return results


def measure(weights: Weights, logs: Sequence[Log], *, known: bool) -> Figures:
    predictions = attribute(logs, Ranker(weights), parallel=1)
    if any((HELD_OUT in each.notes) != known for each in predictions):
        raise ValueError("A log was not scored by the model that this row is about.")
    report = score(logs, {"ranker": predictions})
    (run,) = report.runs
    baselines = {each.name: each.metrics for each in report.baselines}
    figures = {
        "step accuracy": run.metrics["step_accuracy"].value,
        "  best constant step": best_constant(list(select(logs, None).keys.values()))[1],
        "  random step": baselines["random"]["step_accuracy"].value,
        "agent accuracy": run.metrics["agent_accuracy"].value,
        "  commonest agent": baselines["commonest position and agent"]["agent_accuracy"].value,
        **sureness(predictions),
        "expected calibration error, all picks": run.calibration.ece.value,
        "Brier score, all picks": run.calibration.brier.value,
    }
    return {name: value for name, value in figures.items() if value is not None}


def sureness(predictions: Sequence[Prediction]) -> Figures:
    firsts = [each.steps[0].confidence for each in predictions if each.steps]
    given = [each for each in firsts if each is not None]
    figures = {"logs given no confidence": 1 - len(given) / len(predictions)}
    return figures | ({"mean confidence of the first pick": mean(given)} if given else {})


if __name__ == "__main__":
    main()
