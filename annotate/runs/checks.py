"""Where a run that comes in and the project's logs do not meet."""

from collections.abc import Iterable, Iterator

from pydantic import Field

from annotate.logs.imports import Report
from annotate.runs import bases
from annotate.runs.models import Run
from attribution.formats import Problem
from attribution.labels import Prediction
from attribution.values import Value

_NAMED = 50


class Cases(Value):
    count: int
    first: tuple[str, ...]

    @classmethod
    def of(cls, cases: Iterable[str]) -> "Cases":
        listed = list(cases)
        return cls(count=len(listed), first=tuple(listed[:_NAMED]))


class RunCheck(Value):
    logs: int = Field(description="How many the run should cover.")
    predicted: int = Field(description="How many of those it names a possible step of.")
    samples: int
    failed_samples: int
    unknown_logs: Cases
    missing_logs: Cases
    impossible_steps: Cases = Field(description="Only counted for someone who could label one.")
    problems: tuple[Problem, ...]
    unlisted_problems: int

    @property
    def unusable(self) -> int:
        return self.logs - self.predicted - self.missing_logs.count

    @property
    def mismatched(self) -> bool:
        """A run made for another split still matches in part, wherever file names repeat."""
        return self.unknown_logs.count > self.logs - self.missing_logs.count

    @property
    def clean(self) -> bool:
        return not (self.problems or any(cases.count for _, cases in self.gaps()))

    def gaps(self) -> Iterator[tuple[str, Cases]]:
        yield "Unknown logs, ignored", self.unknown_logs
        yield "Missing logs, which score 0", self.missing_logs
        yield "Impossible steps, which earn nothing", self.impossible_steps


class Checker:
    def __init__(self, run: Run) -> None:
        logs = bases.logs_in(run.project, run.split).order_by("pk")
        self._steps = dict(logs.values_list("name", "step_count"))
        self._usable: dict[str, bool] = {}
        self._impossible: dict[str, None] = {}
        self._samples = self._failed = 0
        self.unknown: dict[str, None] = {}
        self.problems = Report()

    def count(self, sample: Prediction) -> None:
        if sample.log not in self._steps:  # retired
            return
        self._samples += 1
        self._failed += sample.failure is not None
        named = [entry.step for entry in sample.steps if entry.step is not None]
        outside = [step for step in named if not 0 <= step < self._steps[sample.log]]
        self._impossible |= dict.fromkeys(f"step {step} of {sample.log}" for step in outside)
        usable = sample.failure is None and len(outside) < len(named)
        self._usable[sample.log] = self._usable.get(sample.log, False) or usable

    def result(self) -> RunCheck:
        return RunCheck(
            logs=len(self._steps),
            predicted=sum(self._usable.values()),
            samples=self._samples,
            failed_samples=self._failed,
            unknown_logs=Cases.of(self.unknown),
            missing_logs=Cases.of(log for log in self._steps if log not in self._usable),
            impossible_steps=Cases.of(self._impossible),
            problems=tuple(self.problems.problems),
            unlisted_problems=self.problems.unlisted,
        )
