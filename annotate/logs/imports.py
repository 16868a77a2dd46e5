"""Starting an import, of logs or of labels, and reporting on it."""

import uuid
from collections.abc import Sequence
from functools import partial
from typing import BinaryIO, cast

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from pydantic import BaseModel

from annotate.jobs.services import enqueue
from annotate.logs.models import Import, ImportKind
from annotate.projects.models import Member, Project
from annotate.refusals import Invalid
from attribution.formats import LOG_FORMATS, InputFile, Problem, clean_text

_JOBS = {ImportKind.LOGS: "logs.import", ImportKind.LABELS: "labeling.import"}
_LISTED = 1000


class Report(BaseModel):
    """Counts logs or annotations. Every problem is counted; the first thousand of each are kept."""

    imported: int = 0
    duplicates: int = 0
    replaced: int = 0
    errors: int = 0
    warnings: int = 0
    notes: list[str] = []
    problems: list[Problem] = []

    def add(self, problem: Problem) -> None:
        if problem.severity == "error":
            self.errors += 1
        else:
            self.warnings += 1
        if (self.errors if problem.severity == "error" else self.warnings) <= _LISTED:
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
) -> Import:
    if format and format not in LOG_FORMATS:
        raise Invalid("format", f"The formats are: {', '.join(LOG_FORMATS)}.")
    folder = f"imports/{uuid.uuid4().hex}"
    kept = [_keep(file, f"{folder}/{number}") for number, file in enumerate(files)]
    with transaction.atomic():
        batch = project.imports.create(
            kind=kind, uploader=uploader, files=kept, format=format, replace=replace
        )
        batch.job = enqueue(_JOBS[kind], import_id=batch.pk)
        batch.save()
    return batch


def files_of(batch: Import) -> list[InputFile]:
    return [
        InputFile(file["name"], partial(_open, file["path"]), file["size"], named=file["named"])
        for file in batch.files
    ]


def report_of(batch: Import) -> Report | None:
    return Report.model_validate(batch.job.result) if batch.job and batch.job.result else None


def _keep(file: InputFile, path: str) -> dict[str, object]:
    with file.open() as stream:
        path = default_storage.save(path, File(stream))
    size = default_storage.size(path)
    return {"name": clean_text(file.name), "size": size, "named": file.named, "path": path}


def _open(path: str) -> BinaryIO:
    return cast(BinaryIO, default_storage.open(path).file)
