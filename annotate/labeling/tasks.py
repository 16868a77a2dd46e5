from typing import Any

from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.labeling import sheets
from annotate.logs.models import Import


@job("labeling.import", Queue.BULK)
def import_labels(progress: Progress, import_id: int) -> dict[str, Any]:
    return sheets.import_labels(Import.objects.get(pk=import_id), progress).model_dump()
