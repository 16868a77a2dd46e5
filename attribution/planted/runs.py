"""Running the team, for a log or for a replay."""

import re
from collections.abc import Mapping
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from attribution.formats import InputFile, Limits, ReadLog, list_files, read_logs
from attribution.logs import Log
from attribution.methods.counterfactual import Repair
from attribution.planted.run import Run
from attribution.planted.scenario import FAULTS, Fault, Scenario, draw
from attribution.planted.team import INSTRUCTIONS, coordinator
from attribution.recorder import Recorder

_ID = re.compile(r"planted-(-?\d+)-(\d+)")


def logs(seed: int = 0, each: int = 1) -> list[Log]:
    """`each` failed runs for each of the four faults, shuffled. Raising it only adds logs."""
    if each < 1:
        raise ValueError("each must be at least 1.")
    numbers = range(each * len(FAULTS))
    return [log_of(f"planted-{seed}-{number}", *cast(seed, number)) for number in numbers]


def replay(repair: Repair) -> bool:
    """Run a planted log's team again with one better action, and say whether it succeeds."""
    named = _ID.fullmatch(repair.log)
    if named is None:
        raise ValueError(f"{repair.log!r} is not the id of a planted log.")
    repairs = {} if repair.action is None else {repair.step: repair.action}
    with TemporaryDirectory() as folder:
        run = _perform(*cast(int(named[1]), int(named[2])), repairs, Path(folder, "run.jsonl"))
    if not 0 <= repair.step < run.steps:
        raise ValueError(f"{repair.log} has no step {repair.step}.")
    return run.supplier.fulfilled


def cast(seed: int, number: int) -> tuple[Scenario, Fault]:
    batch, place = divmod(number, len(FAULTS))
    faults = Random(f"faults {seed} {batch}").sample(FAULTS, len(FAULTS))
    return draw(Random(f"scenario {seed} {number}")), faults[place]


def log_of(name: str, scenario: Scenario, fault: Fault | None) -> Log:
    """Read back from the recorder's file, less the clock, which differs from run to run."""
    with TemporaryDirectory() as folder:
        run = _perform(scenario, fault, {}, path := Path(folder, "run.jsonl"))
        files = [file for file in list_files([path]) if isinstance(file, InputFile)]
        (log,) = (one.log for one in read_logs(files, limits=Limits()) if isinstance(one, ReadLog))
    untimed = (step.model_copy(update={"time": None, "duration": None}) for step in log.steps)
    references = (run.cause,) if run.cause else ()
    return log.model_copy(
        update={"id": name, "split": "synthetic", "steps": (*untimed,), "references": references}
    )


def _perform(
    scenario: Scenario, fault: Fault | None, repairs: Mapping[int, str], path: Path
) -> Run:
    recorder = Recorder(path, scenario.task, agents=INSTRUCTIONS, metadata={"synthetic": True})
    run = Run(scenario, fault, recorder, repairs)
    coordinator(run)
    return run
