"""One run beside the people, over all of its logs."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from pydantic import Field

from attribution.comparison import recall
from attribution.comparison.agents import agents, blamed_by_people, spellings
from attribution.comparison.cases import Case
from attribution.comparison.confidence import calibration
from attribution.comparison.disagreement import disagreements
from attribution.comparison.findings import Bars, Finding
from attribution.comparison.one_log import PeopleOnLog, RunOnLog, people_on, run_on
from attribution.comparison.parity import parity
from attribution.comparison.timing import timing
from attribution.labels import GoldLog, Prediction
from attribution.logs import Log
from attribution.scoring.keys import Key, key_from_references, key_from_votes
from attribution.values import Value

FINDINGS: dict[str, Callable[[Sequence[Case], Bars], Finding]] = {
    "parity": parity,
    "timing": timing,
    "agent": agents,
    "calibration": calibration,
    "disagreement": disagreements,
    "recall": recall.overall,
    "consensus": recall.by_consensus,
    "length": recall.by_length,
    "category": recall.by_category,
}


class LogTally(Value):
    """What a run did on one log, without the texts."""

    log: str
    steps: int
    left_out: str | None = Field(description="Why it is in no finding.")
    samples: int
    failures: tuple[str, ...] = Field(description="The kind of each sample that failed.")
    named: tuple[int, ...] = Field(description="Those inside the log, best first.")
    outside: tuple[int, ...]
    found: tuple[int, ...] | None = Field(description="Null, like the next two, without gold.")
    missed: tuple[int, ...] | None
    model_only: tuple[int, ...] | None
    distance: float | None = Field(None, description="Its mean top step less the mean target.")
    blamed: tuple[str, ...] = ()
    people_blamed: tuple[str, ...] = ()
    bars: tuple[str, ...] = ()

    @property
    def answered(self) -> bool:
        return self.samples > len(self.failures)


class RunComparison(Value):
    logs: int
    unanswered: int = Field(description="Of those, the logs with no prediction. They miss all.")
    left_out: dict[str, int]
    findings: dict[str, Finding] = Field(description="Empty where no log has a gold step.")
    tallies: tuple[LogTally, ...]


def compare_run(gold: Sequence[Log], samples: Mapping[str, Sequence[Prediction]]) -> RunComparison:
    """`samples` holds the run's tries by the whole id of their log. Votes win over references."""
    voted = any(isinstance(log, GoldLog) for log in gold)
    cases, rest = [], []
    for log in gold:
        tries = sorted(samples.get(log.id, ()), key=lambda each: each.sample)
        key = key_from_votes(log) if voted else key_from_references(log)
        known = people_on(log) if isinstance(log, GoldLog) == voted else None
        people = known if isinstance(known, PeopleOnLog) else None
        run = run_on("", tries, len(log.steps), people)
        if not isinstance(key, Key):
            rest.append(tally(log.id, len(log.steps), run, key.reason))
        elif people:
            cases.append(Case(log, key, people, run, tries))
    bars = Bars()
    findings = {name: find(cases, bars) for name, find in FINDINGS.items() if cases}
    behind, names = bars.by_log(), spellings(cases)
    tallies = [
        tally(case.log.id, case.length, case.run, None).model_copy(
            update={
                "distance": case.distance,
                "blamed": tuple(names[agent] for agent in dict.fromkeys(case.blamed)),
                "people_blamed": tuple(names[a] for a in dict.fromkeys(blamed_by_people(case))),
                "bars": tuple(behind[case.log.id]),
            }
        )
        for case in cases
    ]
    return RunComparison(
        logs=len(cases),
        unanswered=sum(not case.run.answered for case in cases),
        left_out=dict(Counter(each.left_out or "" for each in rest)),
        findings=findings,
        tallies=(*tallies, *rest),
    )


def tally(log: str, steps: int, run: RunOnLog, left_out: str | None) -> LogTally:
    return LogTally(
        log=log,
        steps=steps,
        left_out=left_out,
        samples=run.samples,
        failures=tuple(each.failure for each in run.failed),
        named=tuple(each.step for each in run.steps),
        outside=tuple(each.step for each in run.outside),
        found=run.found,
        missed=run.missed,
        model_only=run.model_only,
    )
