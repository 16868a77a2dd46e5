"""Describing a run by what made its samples."""

from collections.abc import Iterable, Sequence

from annotate.runs.models import Run
from attribution.labels import Origin
from attribution.logs import NAME_LENGTH

_FIELDS = ["model", "method", "prompt_version", "settings", "saw_expected_answer"]


def of_run(run: Run) -> Origin:
    return Origin(**{name: getattr(run, name) for name in _FIELDS})


def fill_in(run: Run, origins: Sequence[Origin]) -> None:
    """What a person said stands, unless a sample says that it saw the expected answer."""
    run.model = run.model or _joined(origin.model for origin in origins)
    run.method = run.method or _joined(origin.method for origin in origins)
    run.prompt_version = run.prompt_version or _joined(each.prompt_version for each in origins)
    if not run.settings and origins:
        run.settings = {
            name: value
            for name, value in origins[0].settings.items()
            if all(origin.settings.get(name) == value for origin in origins)
        }
    saw = {origin.saw_expected_answer for origin in origins}
    if True in saw or (run.saw_expected_answer is None and saw == {False}):
        run.saw_expected_answer = True in saw
    told = [*origins, of_run(run)]
    run.trained |= any(origin.learned for origin in told)
    run.save(update_fields=[*_FIELDS, "trained"])


def _joined(names: Iterable[str]) -> str:
    """One that is known must not speak for those that are not."""
    different = dict.fromkeys(names)
    text = ", ".join(name or "not recorded" for name in different) if any(different) else ""
    return text if len(text) <= NAME_LENGTH else f"{text[: NAME_LENGTH - 1]}…"
