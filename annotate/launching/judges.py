"""The tuned judges on offer. Only the operator names a folder; a request names a judge."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db.models import QuerySet

from annotate.launching.headings import headings
from annotate.logs.models import Log
from annotate.refusals import Invalid
from attribution.methods import Method
from attribution.methods.agentlocate.trained import METHOD, Trained
from attribution.tasks import task_keys

TUNABLE = METHOD
_FOLDERS = re.compile(r"(?<![\w:/.])/(?:[^\s/]+/)+")


def offered() -> list[str]:
    return list(settings.WEIGHTS)


def tuned(method: Method, name: str) -> Method:
    """With the folder's weights as they are now."""
    if method.name != TUNABLE:
        raise Invalid("weights", f"Only {TUNABLE} takes a tuned judge.")
    with _folder_of(name) as folder:
        return method.with_weights(folder)


def tuned_on(name: str, logs: QuerySet[Log]) -> int:
    """How many of the logs it will refuse to judge."""
    with _folder_of(name) as folder:
        seen = frozenset(Trained.read(folder).record.trained_task_keys)
    return sum(bool(task_keys(log) & seen) for log in headings(logs))


def without_folders(name: str, cause: str) -> str:
    """Where a judge and its base model are kept is the operator's business."""
    if folder := settings.WEIGHTS.get(name):
        for spelling in sorted({str(folder), os.path.realpath(folder)}, key=len, reverse=True):
            cause = cause.replace(spelling, name)
    return _FOLDERS.sub("", cause)


@contextmanager
def _folder_of(name: str) -> Iterator[Path]:
    """A refusal does not say where the folder is."""
    if name not in settings.WEIGHTS:
        choices = f"The operator offers: {', '.join(offered())}."
        none = "The operator can offer one in RASHOMON_WEIGHTS."
        raise Invalid("weights", f"No such judge is on offer. {choices if offered() else none}")
    try:
        yield settings.WEIGHTS[name]
    except ValueError as error:
        cause = without_folders(name, str(error))
        raise Invalid("weights", f"The judge cannot be used; tell the operator. {cause}") from None
