"""Pooling the samples of several runs into a new one, with no new call."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.db import transaction

from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.projects.models import Member, Project
from annotate.refusals import Conflict, Invalid
from annotate.runs import intake, origins, samples, services
from annotate.runs.models import Intake, Run, RunSource, RunState
from attribution.labels import Prediction


def pool(project: Project, parts: Sequence[Run], *, name: str, by: Member | None) -> Run:
    """Runs of one split make an ensemble of that split, and those of several one of the project."""
    if len({part.pk for part in parts}) < 2:
        raise Invalid("runs", "Choose at least two runs to pool.")
    for part in parts:
        if part.state != RunState.READY:
            raise Invalid("runs", f"The run {part.name} is not finished, so it cannot be pooled.")
        if part.limited:
            raise Invalid("runs", f"The run {part.name} covers chosen logs only. Leave it out.")
    sources = [source for part in parts for source in _sources(part)]
    if len(set(sources)) < len(sources):
        raise Invalid("runs", "One of these runs holds another, whose samples would count twice.")
    splits = {part.split for part in parts} - {""}
    with transaction.atomic():
        run = services.create_run(
            project,
            RunSource.POOLED,
            name=name,
            by=by,
            split=splits.pop() if len(splits) == 1 else "",
            against=parts[0].against,
            settings={"runs": [part.name for part in parts]},
            invented=any(part.invented for part in parts),
            trained=any(part.trained for part in parts),
            mismatched=any(part.mismatched for part in parts),
        )
        origins.fill_in(run, [origins.of_run(part) for part in parts])
        versions = [[part.pk, part.version] for part in parts]
        job = enqueue("runs.pool", run_id=run.pk, parts=versions)
        Intake.objects.create(run=run, sources=sources, job=job)
    return run


def copy_samples(run: Run, versions: dict[int, int], progress: Progress) -> None:
    parts = Run.objects.filter(pk__in=versions).order_by("pk")
    check = intake.take_in(run, _renumbered(run, list(parts), progress))
    if dict(parts.values_list("pk", "version")) != versions:
        raise Conflict("One of its runs was changed or deleted meanwhile. Pool them again.")
    intake.conclude(run, check)


def _renumbered(run: Run, parts: Sequence[Run], progress: Progress) -> Iterator[Prediction]:
    numbers: Counter[str] = Counter()
    # Retired logs too: they may be restored, or be in a release.
    logs = run.project.logs.filter(split=run.split) if run.split else None
    for place, part in enumerate(parts):
        origin = origins.of_run(part)
        for sample in samples.each(part, logs):
            progress(place / len(parts))
            fields = {"sample": numbers[sample.log], "origin": sample.origin or origin}
            numbers[sample.log] += 1
            yield sample.model_copy(update=fields)


def _sources(run: Run) -> list[int]:
    return list(run.intake.sources) if run.source == RunSource.POOLED else [run.pk]
