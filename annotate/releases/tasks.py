from typing import Any

from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.releases import exports
from annotate.releases.models import Export


@job("releases.export", Queue.BULK)
def export(progress: Progress, export_id: int) -> dict[str, Any]:
    return exports.write_export(Export.objects.get(pk=export_id), progress).model_dump()
