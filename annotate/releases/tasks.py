from typing import Any

from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.logs.models import Import
from annotate.releases import exports, files, freezing, importing
from annotate.releases.models import Export, Release


def _import_failed(error: str, import_id: int) -> None:
    importing.discard_if_masked(import_id)


@job("releases.import", Queue.BULK, on_failure=_import_failed)
def import_files(progress: Progress, import_id: int) -> dict[str, Any]:
    return importing.import_files(Import.objects.get(pk=import_id), progress).model_dump()


@job("releases.export", Queue.BULK)
def export(progress: Progress, export_id: int) -> dict[str, Any]:
    return exports.write_export(Export.objects.get(pk=export_id), progress).model_dump()


@job("releases.freeze", Queue.BULK)
def freeze(progress: Progress, release_id: int) -> None:
    freezing.freeze(Release.objects.get(pk=release_id), progress)


@job("releases.complete", Queue.BULK)
def complete(progress: Progress, release_id: int) -> None:
    if release := Release.objects.filter(pk=release_id, project__deleted=False).first():
        files.write_missing(release, progress)
