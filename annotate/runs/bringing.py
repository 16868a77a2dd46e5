"""Bringing in a run that was made elsewhere."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

from django.conf import settings
from django.db import transaction

from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.logs import originals
from annotate.projects.models import Member, Project
from annotate.refusals import Conflict, Refusal
from annotate.runs import intake, origins, services
from annotate.runs.models import RUN_NAME_LENGTH, Intake, Run, RunSource, RunState
from attribution.formats import InputFile, Problem
from attribution.formats.runs import KnownLog, Stray, read_run
from attribution.labels import Origin, Prediction


def bring(
    project: Project,
    files: Sequence[InputFile],
    *,
    by: Member | None,
    name: str = "",
    ask_first: bool = False,
    **described: Any,
) -> Run:
    """With `ask_first`, a run with gaps is not scored until someone has accepted it."""
    name = name.strip() or _name_from(files)
    for failed in project.runs.filter(name=name, source=RunSource.BROUGHT, state=RunState.FAILED):
        services.delete(failed, None)
    kept = originals.keep(project, files)
    try:
        with transaction.atomic():
            run = services.create_run(project, RunSource.BROUGHT, name=name, by=by, **described)
            job = enqueue("runs.read", run_id=run.pk)
            Intake.objects.create(run=run, files=kept, ask_first=ask_first, job=job)
    except Refusal:
        originals.discard(kept)
        raise
    return run


def read_again(run: Run, by: Member, split: str) -> None:
    """For a run whose check has shown that it covers another split."""
    services.require_own(run, by)
    idle = Run.objects.filter(pk=run.pk, source=RunSource.BROUGHT).exclude(state=RunState.WORKING)
    with transaction.atomic():
        split = services.known_split(run.project, split)
        if not idle.update(split=split, state=RunState.WORKING):
            raise Conflict("Only a run that was brought, and has been read, can be read again.")
        services.set_state(run, RunState.WORKING)
        Intake.objects.filter(run=run).update(job=enqueue("runs.read", run_id=run.pk))


def accept(run: Run, by: Member) -> None:
    services.require_own(run, by)
    with transaction.atomic():
        if Run.objects.select_for_update().filter(pk=run.pk, state=RunState.CHECKED):
            services.set_state(run, RunState.READY)
        elif run.state != RunState.READY:
            raise Conflict("This run is not waiting to be accepted.")


def read(run: Run, progress: Progress) -> None:
    logs = run.project.logs.filter(split=run.split) if run.split else run.project.logs.all()
    known = [KnownLog(*row) for row in logs.values_list("name", "split", "task", "step_count")]
    files = originals.reopen(run.intake.files)
    stated: dict[str, Origin] = {}
    items = read_run(files, known, limits=settings.LIMITS, progress=progress)
    check = intake.take_in(run, _noting_origins(items, stated))
    origins.fill_in(run, list(stated.values()))
    intake.conclude(run, check)


def _noting_origins(
    items: Iterable[Prediction | Stray | Problem], stated: dict[str, Origin]
) -> Iterator[Prediction | Stray | Problem]:
    for item in items:
        if isinstance(item, Prediction):
            origin = item.origin or Origin()
            stated.setdefault(origin.model_dump_json(), origin)
        yield item


def _name_from(files: Sequence[InputFile]) -> str:
    names = [file.name.strip("/") for file in files]
    shared = PurePosixPath(posixpath.commonpath(names) if names else "")
    return (shared.stem if len(files) == 1 else shared.name)[:RUN_NAME_LENGTH]
