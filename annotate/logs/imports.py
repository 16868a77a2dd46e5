"""Starting an import, of logs or of labels, and reporting on it."""

from collections import Counter
from collections.abc import Sequence

from django.db import IntegrityError, transaction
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


class Report(BaseModel):
    """Counts logs or annotations. Every problem is counted, but a flood of them is not listed."""

    imported: int = 0
    duplicates: int = 0
    replaced: int = 0
    errors: int = 0
    warnings: int = 0
    notes: list[str] = []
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


def start_import(
    project: Project,
    kind: ImportKind,
    files: Sequence[InputFile],
    *,
    uploader: Member | None = None,
    format: str = "",
    replace: bool = False,
    confirmed: bool = False,
) -> Import:
    require_unarchived(project)
    if format and format not in log_formats():
        raise Invalid("format", f"The formats are: {', '.join(log_formats())}.")
    kept = originals.keep(files)
    with transaction.atomic():
        batch = project.imports.create(
            kind=kind,
            uploader=uploader,
            files=kept,
            format=format,
            replace=replace,
            confirmed=confirmed,
        )
        batch.job = enqueue("releases.import", import_id=batch.pk)
        batch.save()
    return batch


def undo_import(batch: Import, *, by: User | None) -> None:
    """Remove an import of logs with all that it brought, unless anyone has been given one."""
    if batch.kind != ImportKind.LOGS:
        raise Conflict("Imported labels cannot be removed. Import a sheet that replaces them.")
    if batch.job and not batch.job.finished:
        raise Conflict("Wait until this import has ended.", code="not_ready")
    try:
        with transaction.atomic():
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
