"""Reads a whole run, from any number of files, and finds the log that each sample means."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from attribution.formats import mp_bench_runs
from attribution.formats.documents import Document
from attribution.formats.files import InputFile
from attribution.formats.inputs import read_inputs
from attribution.formats.limits import DEFAULT_LIMITS, Limits
from attribution.formats.mp_bench_labels import SPLITS, split_for
from attribution.formats.mp_bench_runs import Result
from attribution.formats.names import AmbiguousLog, LogNames, UnknownLog
from attribution.formats.predictions import read_document
from attribution.formats.problems import Notes, Problem, Refusal, listed, quoted
from attribution.formats.sources import Source
from attribution.labels import Prediction

_BESIDE = ("index.jsonl", "metadata.json")
_BY_NUMBER = (
    "matched to a log by its number alone. MP-Bench numbers its own files, so check that they "
    "are these logs; for a Rashomon export, bring its index.jsonl too"
)


@dataclass(frozen=True)
class KnownLog:
    id: str
    split: str
    task: str
    steps: int


@dataclass(frozen=True)
class Stray:
    """A sample for a log that is not among the known ones."""

    name: str


def read_run(
    files: Sequence[InputFile],
    logs: Iterable[KnownLog],
    *,
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[float], None] | None = None,
) -> Iterator[Prediction | Stray | Problem]:
    """Each sample, under its log's whole id. After an error, the run must not be scored."""
    reader = _RunReader(logs, _index(files, limits), limits)
    files = [
        replace(file, named=False) if PurePosixPath(file.name).name in _BESIDE else file
        for file in files
    ]
    yield from read_inputs(
        files, reader.read, wanted="predictions", limits=limits, progress=progress
    )
    yield from reader.notes.warnings()


def holds_bench_run(files: Sequence[InputFile], limits: Limits) -> bool:
    """Whether these files are one run by their layout, and not a run each."""

    def read(source: Source) -> Iterator[bool]:
        yield mp_bench_runs.is_their_layout(source.origin)

    return any(found is True for found in read_inputs(files, read, wanted="files", limits=limits))


def _index(files: Sequence[InputFile], limits: Limits) -> dict[str, str]:
    def read(source: Source) -> Iterator[dict[str, str]]:
        if source.origin.stem == "index":
            yield mp_bench_runs.read_index(Document(source, limits))

    found = read_inputs(files, read, wanted="index", limits=limits)
    return {file: log for ids in found if isinstance(ids, dict) for file, log in ids.items()}


class _RunReader:
    def __init__(self, logs: Iterable[KnownLog], index: dict[str, str], limits: Limits) -> None:
        self.notes = Notes("")
        self._logs = {log.id: log for log in logs}
        self._names = LogNames(self._logs)
        self._index, self._limits = index, limits
        self._files = 0
        self._taken: defaultdict[str, dict[int, tuple[int, str]]] = defaultdict(dict)
        self._run: str | None = None

    def read(self, source: Source) -> Iterator[Prediction | Stray | Problem]:
        self._files += 1
        document, file = Document(source, self._limits), source.origin.name
        is_index = source.origin.stem == "index" and self._index
        if is_index or mp_bench_runs.is_beside_a_run(document):
            return
        if mp_bench_runs.is_result(document):
            result = mp_bench_runs.read_result(document)
            self._require_one_run(result)
            yield self._placed(result.prediction, self._log_of(result, file), file)
            yield from document.notes.warnings()
        else:
            for item in read_document(document):
                if isinstance(item, Problem):
                    yield item
                else:
                    yield self._placed(item, self._named(item.log, file), file)

    def _placed(self, sample: Prediction, log: str | None, file: str) -> Prediction | Stray:
        if log is None:
            return Stray(sample.log)
        taken, number = self._taken[log], sample.sample
        if number in taken and taken[number][0] != self._files:
            raise Refusal(
                f"{quoted(log)} is predicted in {quoted(taken[number][1])} too. Bring each as a "
                "run of its own and pool them, or give their samples different numbers"
            )
        if number in taken:
            self.notes.add("a log is named in two ways; each is a sample of it", quoted(log))
            number = max(taken) + 1
        if not 0 <= number < 2**31:
            raise Refusal(f"the sample number {number} of {quoted(log)} is out of range")
        taken[number] = self._files, file
        return sample.model_copy(update={"log": log, "sample": number})

    def _require_one_run(self, result: Result) -> None:
        if self._run is None:
            self._run = result.run
        if result.run != self._run:
            runs = listed([self._run, result.run])
            raise Refusal(f"these are the results of several runs ({runs}); bring one at a time")

    def _log_of(self, result: Result, file: str) -> str | None:
        """A result repeats its log, which says more than its file's number does."""
        name = result.prediction.log
        if result.task is None or result.steps is None:
            return self._named(name, file)
        alike = self._by_content.get((result.task.strip(), result.steps), [])
        if name in alike:
            return name
        return self._one_of(alike, name) if alike else None

    def _one_of(self, alike: list[str], name: str) -> str:
        folder, _, stem = name.rpartition("/")
        for fits in (
            lambda log: log == self._index.get(name, log),
            lambda log: split_for(self._logs[log].split) == folder,
            lambda log: log.rpartition("/")[2] == stem,
        ):
            alike = list(filter(fits, alike)) or alike
        if len(alike) > 1:
            raise Refusal(f"its task and length fit {listed(alike)}; choose the run's split")
        return alike[0]

    def _named(self, name: str, file: str) -> str | None:
        name = self._index.get(name, name)
        folder, _, stem = name.rpartition("/")
        try:
            try:
                return self._names.resolve(name)
            except UnknownLog:
                if folder not in SPLITS:
                    raise
            log = self._by_their_split[folder].resolve(stem)
        except UnknownLog:
            return None
        except AmbiguousLog as failure:
            raise Refusal(f"{failure}, or choose the split that the run covers") from None
        self.notes.add(_BY_NUMBER, f"{file}, {quoted(name)}")
        return log

    @cached_property
    def _by_content(self) -> dict[tuple[str, int], list[str]]:
        found = defaultdict(list)
        for log in self._logs.values():
            found[log.task.strip(), log.steps].append(log.id)
        return found

    @cached_property
    def _by_their_split(self) -> dict[str, LogNames]:
        logs = self._logs.values()
        return {
            split: LogNames(log.id for log in logs if split_for(log.split) == split)
            for split in SPLITS
        }
