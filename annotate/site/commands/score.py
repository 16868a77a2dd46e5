"""rashomon score"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import TypeVar, get_args

import click

from annotate.site.commands.arguments import INPUT_PATH
from annotate.site.commands.reporting import harmless, report
from annotate.site.commands.score_tables import print_scores
from attribution.formats import InputFile, Limits, Problem, list_files, read_gold, read_predictions
from attribution.formats.problems import error, listed, warning
from attribution.formats.runs import KnownLog, Stray, holds_bench_run, read_run
from attribution.labels import Prediction
from attribution.scoring import Gain, ScoreReport, ScoringError, score
from attribution.scoring.outlines import Outline, outline
from attribution.scoring.packing import PackedRun

Item = TypeVar("Item")

_PROBLEMS_SHOWN = 8


@click.command("score")
@click.argument("gold", type=INPUT_PATH)
@click.argument("predictions", nargs=-1, required=True, type=INPUT_PATH)
@click.option("--split", metavar="NAME", help="Score only this split. Settles names like 7.json.")
@click.option(
    "--gain",
    type=click.Choice(get_args(Gain)),
    default="exponential",
    show_default=True,
    help="The gain of ndcg@5.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
def command(
    gold: Path, predictions: tuple[Path, ...], split: str | None, gain: Gain, as_json: bool
) -> None:
    """Score predictions against gold, beside baselines that read nothing.

    GOLD is an export, or logs that carry references: a file, a folder or an archive. Each
    PREDICTIONS file is one run, in our JSON Lines or Who&When's text; so is a folder of
    MP-Bench's results, or a leaderboard entry.
    """
    try:
        reader = _Reader(Limits.from_environment())
    except ValueError as failure:
        raise click.ClickException(str(failure)) from None
    logs = reader.gold(gold, split, with_tasks=any(map(reader.is_bench_run, predictions)))
    runs = reader.runs(predictions)
    if reader.refused:
        click.echo("Nothing was scored: a score on part of the input would be wrong.", err=True)
        sys.exit(1)
    try:
        scores = score(logs, runs, split=split, gain=gain)
    except ScoringError as failure:
        raise click.ClickException(harmless(str(failure))) from None
    for problem in _cautions(scores, str(gold)):
        report(problem)
    if as_json:
        click.echo(scores.model_dump_json(indent=2).encode())
    else:
        print_scores(scores)


class _Reader:
    """Reads the arguments, reports their problems, and remembers whether any was an error."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._known: list[KnownLog] = []
        self.refused = False

    def is_bench_run(self, path: Path) -> bool:
        files = [file for file in list_files([path]) if isinstance(file, InputFile)]
        return holds_bench_run(files, self._limits)

    def gold(self, path: Path, split: str | None, *, with_tasks: bool) -> list[Outline]:
        """Only MP-Bench's results need the logs' tasks, to find their logs by."""
        files = list(self._sift(list_files([path]), str(path)))
        if self.refused:
            return []
        logs = []
        for log in self._sift(read_gold(files, limits=self._limits), str(path)):
            logs.append(outline(log))
            if with_tasks and (split is None or log.split.casefold() == split.casefold()):
                self._known.append(KnownLog(log.id, log.split, log.task, len(log.steps)))
        if repeats := len(logs) - len({log.id for log in logs}):
            report(warning(str(path), f"repeated log ids, counted once: {repeats:,}"))
        return logs

    def runs(self, paths: Sequence[Path]) -> dict[str, PackedRun]:
        by_path: dict[str, PackedRun] = {}
        for path in paths:
            by_path.update(self._sift(self._runs_at(path), str(path)))
        # Two runs in files of one name keep their folders, so that neither replaces the other.
        names = {path: PurePosixPath(path).name for path in by_path}
        uses = Counter(names.values())
        return {name if uses[name] == 1 else path: by_path[path] for path, name in names.items()}

    def _runs_at(self, path: Path) -> Iterator[tuple[str, PackedRun] | Problem]:
        files = list(self._sift(list_files([path]), str(path)))
        if holds_bench_run(files, self._limits):
            read = {path.absolute().as_posix(): self._sift(self._bench_run(files), str(path))}
        else:
            read = {file.name: self._sift(self._one_run(file), file.name) for file in files}
        runs = {name: PackedRun(predictions) for name, predictions in read.items()}
        yield from ((name, predictions) for name, predictions in runs.items() if predictions)
        if not any(runs.values()) and not self.refused:
            yield error(str(path), "holds no predictions for these logs")

    def _bench_run(self, files: Sequence[InputFile]) -> Iterator[Prediction | Problem]:
        strays: dict[str, None] = {}
        for item in read_run(files, self._known, limits=self._limits):
            if isinstance(item, Stray):
                strays[item.name] = None
            else:
                yield item
        if strays:
            yield warning("", f"unknown logs, ignored: {len(strays):,} ({listed(list(strays), 3)})")

    def _one_run(self, file: InputFile) -> Iterator[Prediction | Problem]:
        for item in read_predictions(file, limits=self._limits):
            # The reader expects predictions somewhere, but a folder may hold a README too.
            if file.named or not isinstance(item, Problem) or item.file:
                yield item

    def _sift(self, items: Iterable[Item | Problem], source: str) -> Iterator[Item]:
        """The items without the problems, of which the first few are printed."""
        seen: Counter[str] = Counter()
        for item in items:
            if not isinstance(item, Problem):
                yield item
                continue
            self.refused = self.refused or item.severity == "error"
            seen[item.severity] += 1
            if seen[item.severity] <= _PROBLEMS_SHOWN:
                report(item)
        for severity in ("warning", "error"):
            if (more := seen[severity] - _PROBLEMS_SHOWN) > 0:
                report(Problem(severity=severity, file=source, cause=f"and {more:,} more"))


def _cautions(scores: ScoreReport, gold: str) -> Iterator[Problem]:
    for reason, logs in scores.left_out.items():
        yield warning(gold, f"logs left out: {logs:,} ({reason})")
    for run in scores.runs:
        for cause in (*run.warnings, run.mismatch):
            if cause:
                yield warning(run.name, cause)
