"""The tuned judges on offer. Only the operator names a folder; a request names a judge."""

from functools import lru_cache
from pathlib import Path

from django.conf import settings

from annotate.refusals import Invalid
from attribution.methods import METHODS, Method
from attribution.methods.weights import read_manifest

TUNABLE = "agentlocate"


def offered() -> list[str]:
    return list(settings.WEIGHTS)


def tuned(method: Method, name: str) -> Method:
    """With the folder's weights as they are now. A refusal does not say where the folder is."""
    if method.name != TUNABLE:
        raise Invalid("weights", f"Only {TUNABLE} takes a tuned judge.")
    if name not in settings.WEIGHTS:
        choices = f"The operator offers: {', '.join(offered())}."
        none = "The operator can offer one in RASHOMON_WEIGHTS."
        raise Invalid("weights", f"No such judge is on offer. {choices if offered() else none}")
    folder = settings.WEIGHTS[name]
    try:
        return _loaded(folder, read_manifest(folder, TUNABLE).digest)
    except ValueError as error:
        cause = str(error).replace(str(folder), name)
        raise Invalid("weights", f"The judge cannot be used; tell the operator. {cause}") from None


@lru_cache(maxsize=2)
def _loaded(folder: Path, digest: str) -> Method:
    """Shifts are short and many, and should share one copy of a model."""
    return METHODS[TUNABLE].with_weights(folder)
