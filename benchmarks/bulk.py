"""Import, export and scoring on SQLite: beside the bare driver, and at ten times the size."""

import importlib
import io
import multiprocessing
import os
import resource
import shutil
import statistics
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar
from unittest import mock

from benchmarks import bulk_floors, bulk_study
from benchmarks.rows import Choices, Row, timed

Result = TypeVar("Result")

_RSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


@dataclass(frozen=True)
class Taken:
    seconds: float
    megabytes: float


def measure(choices: Choices) -> Iterator[Row]:
    rounds = 1 if choices.quick else 5
    source = choices.data or bulk_study.made_up_logs(choices.scratch / "made-up")
    _apart(choices.scratch / "migrated", _start)
    study = _Study(choices, source, 1 if choices.quick else 10)
    scratch = choices.scratch / "floor"
    small: dict[str, Taken] = {}

    floor = partial(bulk_floors.insert_steps, study.files, scratch)
    small["Import"], seconds = _in_turn(study.run_import, floor, rounds)
    note = "The floor parses the files and inserts their steps."
    yield Row(f"Import {study.logs:,} logs", small["Import"].seconds, seconds, "s", 2, note)

    study.label()
    floor = partial(bulk_floors.dump_rows, study.home / "rashomon.sqlite3", scratch)
    small["Export"], seconds = _in_turn(study.run_export, floor, rounds)
    note = "The floor selects and dumps the logs, their steps and three annotations of each."
    yield Row("Export them as JSON Lines", small["Export"].seconds, seconds, "s", 2, note)
    small["Scoring"] = _median([study.run_score() for _ in range(min(rounds, 3))])

    larger = _Study(choices, source, study.times * 10)
    large = {"Import": larger.run_import()}
    larger.label()
    large |= {"Export": larger.run_export(), "Scoring": larger.run_score()}
    for work, taken in large.items():
        sizes = f"{work} at {larger.logs:,} logs against {study.logs:,}"
        yield Row(f"{sizes}, time", taken.seconds, small[work].seconds, "s", 12)
        yield Row(f"{sizes}, peak memory", taken.megabytes, small[work].megabytes, "MB", 1.5)


class _Study:
    def __init__(self, choices: Choices, source: Path, times: int) -> None:
        self.times, folder = times, choices.scratch / str(times)
        self.files, self.home = folder / "logs", folder / "home"
        self.logs = bulk_study.copy_logs(source, self.files, times, 2 if choices.quick else None)
        self._migrated = choices.scratch / "migrated"
        self._gold, self._predictions = folder / "gold.jsonl", folder / "predictions.jsonl"

    def run_import(self) -> Taken:
        if self.home.exists():
            shutil.rmtree(self.home)
        shutil.copytree(self._migrated, self.home)
        return self._run("import_logs", f"{self.logs:,} logs imported", "study", self.files)

    def label(self) -> None:
        _apart(self.home, partial(_label, self._predictions))

    def run_export(self) -> Taken:
        self._gold.unlink(missing_ok=True)
        return self._run("export", f"written: {self.logs:,}.", "study", "--output", self._gold)

    def run_score(self) -> Taken:
        said = f'"predicted": {self.logs},'
        return self._run("score", said, self._gold, self._predictions, "--json")

    def _run(self, module: str, expected: str, *arguments: object) -> Taken:
        return _apart(self.home, partial(_command, module, expected, list(map(str, arguments))))


def _in_turn(
    product: Callable[[], Taken], floor: Callable[[], float], rounds: int
) -> tuple[Taken, float]:
    pairs = [(product(), floor()) for _ in range(rounds)]
    return _median([each for each, _ in pairs]), statistics.median(each for _, each in pairs)


def _median(taken: list[Taken]) -> Taken:
    return Taken(
        statistics.median(each.seconds for each in taken),
        statistics.median(each.megabytes for each in taken),
    )


def _apart(home: Path, work: Callable[[], Result]) -> Result:
    """In a new process, whose peak memory is the work's, on SQLite and with default settings."""
    others = {name: text for name, text in os.environ.items() if not name.startswith("RASHOMON_")}
    with (
        mock.patch.dict(os.environ, others | {"RASHOMON_HOME": str(home)}, clear=True),
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        return pool.submit(work).result()


def _start() -> None:
    from django.db import connection

    from annotate.jobs import registry
    from annotate.site.startup import start

    start()
    registry.kind("releases.import")  # loads the code of every job, which is start-up too
    connection.close()


def _label(predictions: Path) -> None:
    _start()
    bulk_study.label(predictions)


def _command(name: str, expected: str, arguments: list[str]) -> Taken:
    """The real command, timed from the end of its start-up."""
    module = importlib.import_module(f"annotate.site.commands.{name}")
    if hasattr(module, "start"):
        _start()
    said = io.TextIOWrapper(buffer := io.BytesIO(), "utf-8", write_through=True)
    with (
        mock.patch.object(module, "start", create=True),
        redirect_stdout(said),
        redirect_stderr(said),
    ):
        seconds = timed(partial(module.command.main, arguments, standalone_mode=False))
    if expected not in (text := buffer.getvalue().decode()):
        raise RuntimeError(f"{name} did not do all of its work. It said: {text[-1000:]}")
    return Taken(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _RSS_PER_MB)
