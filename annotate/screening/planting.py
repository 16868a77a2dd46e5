"""Ready-made screening logs, from the scripted team with planted faults."""

import secrets
from math import ceil

from django.db import transaction

from annotate.logs import storage
from annotate.projects import members
from annotate.projects.access import Needs, require, require_unarchived
from annotate.projects.models import Member, Project
from annotate.screening import keys
from annotate.screening.deciding import record
from annotate.screening.models import Key, Source
from annotate.screening.queries import plan_of
from attribution import planted
from attribution.planted.scenario import FAULTS

# One import of this kind holds them all. No list of imports shows it.
_KIND = "synthetic"


def lacking(project: Project) -> bool:
    """Whether `add_logs` would add any."""
    return project.logs.filter(synthetic=True, screening_key__isnull=False).count() < max(
        _wanted(project), project.logs.filter(synthetic=True).count()
    )


def add_logs(by: Member) -> int:
    """Enough for a trial and a retry, with keys that the admin is not shown. Says how many are new.

    Asking again adds only what is lacking, such as a key that was deleted.
    """
    require(by, Needs.ADMIN)
    require_unarchived(by.project)
    ours = by.project.logs.filter(synthetic=True)
    with transaction.atomic():
        members.lock(by.project)
        if (missing := _wanted(by.project) - ours.count()) > 0:
            _plant(by.project, each=ceil(missing / len(FAULTS)))
        keyless = list(ours.filter(screening_key__isnull=True).order_by("pk"))
        for log in keyless:
            steps = [step.model_dump() for step in keys.reference_steps(log)]
            key = Key.objects.create(log=log, steps=steps, source=Source.REFERENCE, revision=1)
            keys.pass_on(key)
        if keyless:
            record(by, f"Added synthetic screening logs with their keys: {len(keyless)}.")
    return len(keyless)


def _wanted(project: Project) -> int:
    return 2 * plan_of(project).logs_per_trial


def _plant(project: Project, each: int) -> None:
    # A planted log's own id names its seed, with which a candidate could print the key.
    logs = [
        log.model_copy(update={"id": f"synthetic-{secrets.token_hex(4)}", "split": ""})
        for log in planted.logs(secrets.randbits(64), each)
    ]
    source, _ = project.imports.get_or_create(kind=_KIND, defaults={"files": []})
    storage.store(source, [(log, log.content_hash()) for log in logs])
    source.logs.update(synthetic=True, retired=True)
