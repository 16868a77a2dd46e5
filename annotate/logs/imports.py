"""Starting an import, of logs or of labels, and reporting on it."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import TypedDict, Unpack

from django.db import IntegrityError, transaction
from django.utils import timezone
from pydantic import BaseModel, Field, PrivateAttr

from annotate.jobs.services import enqueue
from annotate.logs import originals
from annotate.logs.models import Import, ImportKind
from annotate.projects import audit
from annotate.projects.access import require_unarchived
from annotate.projects.models import Member, Project, Topic, User
from annotate.refusals import Conflict, Invalid
from attribution.formats import InputFile, Problem, log_formats

_LISTED = 1000
_REPEATS = 5
_PREVIEW_KEPT = timedelta(days=1)


class Report(BaseModel):
    """Counts logs or annotations. Every problem is counted, but a flood of them is not listed."""

    imported: int = 0
    duplicates: int = 0
    replaced: int = 0
    errors: int = 0
    warnings: int = 0
    notes: list[str] = []
    offers: list[str] = []
    """What a command's options could have done."""
    problems: list[Problem] = []
    gold_files: set[str] = Field(default_factory=set, exclude=True)
    """Files of logs that hold labels too."""
    _causes: Counter[tuple[str, str]] = PrivateAttr(default_factory=Counter)
    _severities: Counter[str] = PrivateAttr(default_factory=Counter)

    def add(self, problem: Problem) -> None:
        if problem.severity == "error":
            self.errors += 1
        else:
            self.warnings += 1
        self._causes[problem.file, problem.cause] += 1
        if self._causes[problem.file, problem.cause] <= _REPEATS:
            self._severities[problem.severity] += 1
            if self._severities[problem.severity] <= _LISTED:
                self.problems.append(problem)

    def summary(self, kind: str) -> str:
        noun = "log" if kind == ImportKind.LOGS else "annotation"
        counts = [
            (self.imported, f"{noun}{{}} imported"),
            (self.replaced, f"{noun}{{}} replaced"),
            (self.duplicates, "duplicate{} skipped"),
            (self.errors, "error{}"),
            (self.warnings, "warning{}"),
        ]
        shown = [counts[0], *(count for count in counts[1:] if count[0])]
        return ", ".join(f"{n:,} {text.format('' if n == 1 else 's')}" for n, text in shown) + "."

    @property
    def unlisted(self) -> int:
        return self.errors + self.warnings - len(self.problems)


class Choices(TypedDict, total=False):
    only_failed: bool
    mask_credentials: bool


def start_import(
    project: Project,
    kind: ImportKind,
    files: Sequence[InputFile],
    *,
    uploader: Member | None = None,
    format: str = "",
    replace: bool = False,
    confirmed: bool = False,
    only_failed: bool = False,
    mask_credentials: bool = False,
    preview: bool = False,
) -> Import:
    """With `preview`, it only reads the files, and waits for `go_on`."""
    require_unarchived(project)
    if format and format not in log_formats():
        raise Invalid("format", f"The formats are: {', '.join(log_formats())}.")
    if kind != ImportKind.LOGS and (preview or only_failed or mask_credentials):
        raise Invalid("kind", "Previews, only_failed and mask_credentials are for logs.")
    _discard_forgotten_previews(project)
    kept = originals.keep(project, files)
    with transaction.atomic():
        batch = project.imports.create(
            kind=kind,
            uploader=uploader,
            files=kept,
            format=format,
            replace=replace,
            confirmed=confirmed,
            only_failed=only_failed,
            mask_credentials=mask_credentials,
            previewing=preview,
        )
        batch.job = enqueue("logs.preview" if preview else "releases.import", import_id=batch.pk)
        batch.save()
    return batch


def go_on(batch: Import, **choices: Unpack[Choices]) -> None:
    """Import what was previewed. Asking twice imports once."""
    with transaction.atomic():
        ready = Import.objects.filter(pk=batch.pk, previewing=True, preview__isnull=False)
        if ready.update(previewing=False, preview=None, **choices):
            job = enqueue("releases.import", import_id=batch.pk)
            Import.objects.filter(pk=batch.pk).update(job=job)
    batch.refresh_from_db()
    if batch.previewing:
        raise Conflict("Wait for the preview of these files.", code="not_ready")


def _discard_forgotten_previews(project: Project) -> None:
    before = timezone.now() - _PREVIEW_KEPT
    for batch in project.imports.filter(previewing=True, job__finished_at__lt=before):
        undo_import(batch, by=None)


def undo_import(batch: Import, *, by: User | None) -> None:
    """Remove an import of logs with all that it brought, unless anyone has been given one."""
    if batch.kind != ImportKind.LOGS:
        raise Conflict("Imported labels cannot be removed. Import a sheet that replaces them.")
    if batch.job and not batch.job.finished:
        raise Conflict("Wait until this import has ended.", code="not_ready")
    try:
        with transaction.atomic():
            same = Import.objects.filter(pk=batch.pk, previewing=batch.previewing)
            if not same.select_for_update():
                raise Conflict("This import has just been started or removed.")
            if not batch.previewing:
                text = f"Undid an import. Logs deleted: {batch.logs.count():,}."
                audit.record(Topic.DELETIONS, by, batch.project, text)
            batch.logs.only("pk").delete()
            batch.delete()
    except IntegrityError:  # annotations and screening keys protect their logs
        raise Conflict(
            "One of these logs has been given to someone or has a screening key, so they stay."
        ) from None
    originals.discard(batch.files)


def files_of(batch: Import) -> list[InputFile]:
    return originals.reopen(batch.files)


def report_of(batch: Import) -> Report | None:
    return Report.model_validate(batch.job.result) if batch.job and batch.job.result else None
