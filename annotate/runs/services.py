"""Starting a run's record, and changing it."""

from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F

from annotate.logs.queries import splits_of
from annotate.projects.access import require_unarchived
from annotate.projects.models import Member, Project
from annotate.refusals import Invalid
from annotate.runs import bases
from annotate.runs.models import RUN_NAME_LENGTH, Run, RunSource, RunState


def create_run(
    project: Project,
    source: RunSource,
    *,
    name: str,
    by: Member | None,
    split: str = "",
    against: str = "",
    **described: Any,
) -> Run:
    """It is working until `set_state` says otherwise. `described` are more fields of `Run`."""
    require_unarchived(project)
    run = Run(
        project=project,
        source=source,
        name=_tidy(name),
        split=known_split(project, split),
        against=bases.named(project, against).key if against else bases.offered(project)[0].key,
        creator=by,
        **described,
    )
    _save(run)
    return run


def set_state(run: Run, state: RunState, trouble: str = "") -> None:
    """Samples change only while a run is working, so this is what makes reports out of date."""
    Run.objects.filter(pk=run.pk).update(state=state, trouble=trouble, version=F("version") + 1)
    run.state, run.trouble = state, trouble


def known_split(project: Project, wanted: str) -> str:
    """As the project spells it. Empty stands for every log."""
    splits = splits_of(project) if wanted else [""]
    alike = [split for split in splits if split.casefold() == wanted.casefold()]
    if wanted in splits or len(alike) == 1:
        return wanted if wanted in splits else alike[0]
    known = f"Its splits are: {', '.join(splits)}." if splits else "It has no splits."
    raise Invalid("split", f"The project has no such split. {known}")


def _tidy(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= RUN_NAME_LENGTH:
        raise Invalid("name", f"A run needs a name of at most {RUN_NAME_LENGTH} characters.")
    return name


def _save(run: Run, fields: list[str] | None = None) -> None:
    try:
        with transaction.atomic():
            run.save(update_fields=fields)
    except IntegrityError:
        raise Invalid("name", f"The project already has a run named {run.name}.") from None
