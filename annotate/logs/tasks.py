from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.logs import originals, previews
from annotate.logs.models import Import

_WAIT_SECONDS = 10


@job("logs.preview", Queue.BULK)
def preview(progress: Progress, import_id: int) -> None:
    waiting = Import.objects.filter(pk=import_id, previewing=True)
    if batch := waiting.first():
        waiting.update(preview=previews.look_through(batch, progress).model_dump(mode="json"))


@job("logs.discard_originals", Queue.QUICK, keep=False)
def discard_originals(progress: Progress, import_id: int) -> None:
    """Apart from the import's own job, which needs them if it has to run again."""
    if batch := Import.objects.select_related("job").filter(pk=import_id).first():
        if batch.job and not batch.job.finished:
            enqueue("logs.discard_originals", import_id=import_id, delay=_WAIT_SECONDS)
        else:
            originals.discard(batch.files)
