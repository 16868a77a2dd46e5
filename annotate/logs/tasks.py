from typing import Any

from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.logs import services
from annotate.logs.models import Import


@job("logs.import", Queue.BULK)
def import_logs(progress: Progress, import_id: int) -> dict[str, Any]:
    return services.import_logs(Import.objects.get(pk=import_id), progress).model_dump()
