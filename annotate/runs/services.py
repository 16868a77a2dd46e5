"""Starting a run's record, and changing it."""

from typing import Any

import orjson
from django.db import IntegrityError, transaction
from django.db.models import F

from annotate.logs import originals
from annotate.logs.queries import splits_of
from annotate.projects import audit
from annotate.projects.access import require_unarchived
from annotate.projects.models import Member, Project, Topic
from annotate.refusals import Conflict, Forbidden, Invalid
from annotate.runs import bases
from annotate.runs.models import RUN_NAME_LENGTH, Intake, Report, Run, RunSource, RunState
from attribution.formats import clean_text
from attribution.labels import Origin
from attribution.logs import NAME_LENGTH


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
        **_described(described),
    )
    _save(run)
    return run


def set_state(run: Run, state: RunState, trouble: str = "") -> None:
    """Samples change only while a run is working, so this is what makes reports out of date."""
    Run.objects.filter(pk=run.pk).update(state=state, trouble=trouble, version=F("version") + 1)
    run.state, run.trouble = state, trouble


def change(run: Run, by: Member, **changes: Any) -> None:
    """Its name and what it is scored against; for a run that was brought, its description too."""
    require_own(run, by)
    for name in changes.keys() - {"name", "against"}:
        if run.source != RunSource.BROUGHT:
            raise Invalid(name, "This was recorded when the run was made, and cannot be changed.")
    if changes.get("saw_expected_answer", True) is not True and _says_it_saw(run):
        raise Invalid("saw_expected_answer", "Its samples say that it saw the expected answer.")
    if "name" in changes:
        changes["name"] = _tidy(changes["name"])
    if "against" in changes:
        changes["against"] = bases.named(run.project, changes["against"]).key
    for name, value in (_described(changes) | {"version": F("version") + 1}).items():
        setattr(run, name, value)
    run.trained |= Origin(method=run.method, settings=run.settings).learned
    try:
        _save(run, [*changes, "version", "trained"])
    finally:
        run.refresh_from_db()


def delete(run: Run, by: Member | None) -> None:
    if by:
        require_own(run, by)
    kept = list(Intake.objects.filter(run=run).values_list("files", flat=True))
    with transaction.atomic():
        if not Run.objects.select_for_update().filter(pk=run.pk).exclude(state=RunState.WORKING):
            raise Conflict("This run is still working. Wait for it, or cancel it first.")
        if by or run.state != RunState.FAILED:  # or else it only makes way for its second try
            text = f"Deleted the run {run.name}."
            audit.record(Topic.DELETIONS, by.user if by else None, run.project, text)
        if run.scored:  # they quote it, and are made again when they are asked for
            Report.objects.filter(project=run.project).delete()
        run.delete()
    for files in kept:
        originals.discard(files)


def is_own(run: Run, member: Member) -> bool:
    return member.is_admin or run.creator_id == member.pk


def require_own(run: Run, member: Member) -> None:
    if not is_own(run, member):
        raise Forbidden("This is for whoever added the run, and for the project's admins.")


def known_split(project: Project, wanted: str) -> str:
    """As the project spells it. Empty stands for every log."""
    splits = splits_of(project) if wanted else [""]
    alike = [split for split in splits if split.casefold() == wanted.casefold()]
    if wanted in splits or len(alike) == 1:
        return wanted if wanted in splits else alike[0]
    known = f"Its splits are: {', '.join(splits)}." if splits else "It has no splits."
    raise Invalid("split", f"The project has no such split. {known}")


def _says_it_saw(run: Run) -> bool:
    return run.samples.filter(prediction__contains='"saw_expected_answer":true').exists()


def _described(fields: dict[str, Any]) -> dict[str, Any]:
    """People give the settings as JSON text."""
    described = dict(fields)
    for name in ("model", "method", "prompt_version"):
        described[name] = clean_text(fields.get(name, ""))
    if len(described["method"]) > NAME_LENGTH or len(described["prompt_version"]) > NAME_LENGTH:
        field = "method" if len(described["method"]) > NAME_LENGTH else "prompt_version"
        raise Invalid(field, f"The {field} may have at most {NAME_LENGTH} characters.")
    if isinstance(text := fields.get("settings"), str):
        try:
            described["settings"] = orjson.loads(text) if text.strip() else {}
        except orjson.JSONDecodeError:
            described["settings"] = None
        if not isinstance(described["settings"], dict) or "\\u0000" in text:
            raise Invalid("settings", 'The settings must be JSON, such as {"temperature": 0.7}.')
    return {name: described[name] for name in fields}


def _tidy(name: str) -> str:
    name = " ".join(clean_text(name).split())
    if not 0 < len(name) <= RUN_NAME_LENGTH:
        raise Invalid("name", f"A run needs a name of at most {RUN_NAME_LENGTH} characters.")
    return name


def _save(run: Run, fields: list[str] | None = None) -> None:
    try:
        with transaction.atomic():
            run.save(update_fields=fields)
    except IntegrityError:
        raise Invalid("name", f"The project already has a run named {run.name}.") from None
