"""Storing the samples of a run that is brought or pooled, and checking them before any score."""

from collections.abc import Iterable

from annotate.jobs.models import Job
from annotate.labeling import blindness
from annotate.logs.models import Log
from annotate.projects.models import Member
from annotate.runs import samples, services
from annotate.runs.checks import Cases, Checker, RunCheck
from annotate.runs.models import Intake, Run, RunSource, RunState
from attribution.formats import Problem
from attribution.formats.runs import Stray
from attribution.labels import Prediction

_SAMPLES_AT_ONCE = 500
_NO_MATCH = "None of its logs is in {}. Check the split, and the names of the logs."


def take_in(run: Run, items: Iterable[Prediction | Stray | Problem]) -> RunCheck:
    """Nothing scores a run that is working, so a start that was cut short just starts again."""
    run.samples.all().delete()
    log_ids = dict(Log.objects.filter(project=run.project).values_list("name", "pk"))
    checker, held = Checker(run), []
    for item in items:
        if isinstance(item, Problem):
            checker.problems.add(item)
        elif isinstance(item, Stray):
            checker.unknown[item.name] = None
        else:
            checker.count(item)
            held.append((log_ids[item.log], item))
            if len(held) >= _SAMPLES_AT_ONCE:
                samples.store(run, held)
                held = []
    samples.store(run, held)
    return checker.result()


def conclude(run: Run, check: RunCheck) -> None:
    Intake.objects.filter(run=run).update(check_found=check.model_dump(mode="json"))
    if any(problem.severity == "error" for problem in check.problems):
        fail(run, "It could not be read whole, and a score on part of it would be wrong.")
    elif not check.samples:
        fail(run, _NO_MATCH.format(f"the split {run.split}" if run.split else "the project"))
    else:
        if run.source == RunSource.BROUGHT:
            Run.objects.filter(pk=run.pk).update(mismatched=check.mismatched)
        waits = run.intake.ask_first and not check.clean
        services.set_state(run, RunState.CHECKED if waits else RunState.READY)


def check_of(run: Run, viewer: Member | None) -> RunCheck | None:
    """Without a viewer, it is for the operator."""
    stored = Intake.objects.filter(run=run).values_list("check_found", flat=True).first()
    if not stored or run.state == RunState.WORKING:
        return None
    check = RunCheck.model_validate(stored)
    steps = check.impossible_steps
    # One past the end is how a file that counts from 1 blames the last step.
    named = run.project.logs.filter(name__in=[case.partition(" of ")[2] for case in steps.first])
    if viewer and steps.count and named.filter(blindness.secret_from(viewer)).exists():
        return check.model_copy(update={"impossible_steps": Cases(count=steps.count, first=())})
    return check


def job_under_way(run: Run) -> Job | None:
    found = Intake.objects.filter(run=run).select_related("job").first()
    return found.job if found and run.state == RunState.WORKING else None


def fail(run: Run, trouble: str) -> None:
    run.samples.all().delete()
    services.set_state(run, RunState.FAILED, trouble)
