"""Saving a mark, the most frequent request: one statement reads, and one writes.

They are written by hand, since building them with the ORM took longer than all the rest. The write
holds the annotation's lock and happens only if nothing has changed since the read; otherwise the
save starts again. So whatever else changes a mark must hold that lock and raise its revision.
"""

import json
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from django.db import connection

from annotate.labeling import blindness, renewal
from annotate.labeling.models import Annotation, Mark
from annotate.labeling.services import require_editable, require_step
from annotate.projects.models import User
from annotate.refusals import Conflict, Invalid

_WRITERS_KEPT = 50
_LARGEST_INTEGER = 2**63 - 1
_TEXTS = ("reason", "ideal_action", "category", "quote")
_FIELDS = ("failure", "decisive", *_TEXTS, "revision")

_READ = f"""
SELECT annotation.state, annotation.locked, annotation.trial,
    (SELECT step_count FROM logs_log WHERE id = annotation.log_id),
    annotation.claimed_until >= %(fresh)s AND annotation.claim_epoch = member.claim_epoch,
    (SELECT 1 FROM projects_category WHERE project_id = member.project_id AND name = %(category)s),
    mark.writers, {", ".join(f"mark.{name}" for name in _FIELDS)}
FROM labeling_annotation annotation
JOIN projects_member member ON member.id = annotation.member_id
LEFT JOIN labeling_mark mark ON mark.annotation_id = %(annotation)s AND mark.step = %(step)s
WHERE annotation.id = %(annotation)s AND member.user_id = %(user)s AND NOT member.removed
"""
_WRITE = f"""
INSERT INTO labeling_mark (annotation_id, step, writers, {", ".join(_FIELDS)})
SELECT id, %s, %s, {", ".join("%s" for _ in _FIELDS)}
FROM labeling_annotation WHERE id = %s AND state = %s AND NOT locked {{lock}}
ON CONFLICT (annotation_id, step) DO UPDATE
SET {", ".join(f"{name} = excluded.{name}" for name in ("writers", *_FIELDS))}
WHERE labeling_mark.revision = %s
"""


class StaleSave(Conflict):
    code = "stale"

    def __init__(self, current: Mark) -> None:
        super().__init__(f"Step {current.step} has been saved since, and the newer text stays.")
        self.current = current


@dataclass(frozen=True)
class _Found:
    annotation: Annotation  # only its state, and whether it is locked or a trial
    mark: Mark
    steps: int
    just_renewed: bool
    knows_category: bool


def save_mark(
    user: User,
    annotation_id: int,
    step: int,
    *,
    revision: int | None = None,
    writer: str = "",
    **changes: object,
) -> Mark:
    """`revision` is the one that the changes were made to. Fields not given keep their values.

    Whatever keeps the work from being submitted, what is typed into it is still saved.
    """
    category = changes.get("category", "")
    while True:
        found = _read(user, annotation_id, step, category)
        annotation, mark = found.annotation, found.mark
        require_step(found.steps, "step", step)
        if category and not found.knows_category:
            raise Invalid("category", f"category: the project has no category “{category}”.")
        if renewal.needs_slot(annotation) and not found.just_renewed:
            renewal.stay_active(blindness.own_annotation(user, annotation_id))
        require_editable(annotation)
        if all(getattr(mark, name) == value for name, value in changes.items()):
            return mark  # a retry of a save whose reply was lost
        if revision is not None and revision != mark.revision:
            raise StaleSave(mark)
        for name, value in changes.items():
            setattr(mark, name, value)
        mark.revision += 1
        if writer:
            latest = sorted((mark.writers | {writer: mark.revision}).items(), key=itemgetter(1))
            mark.writers = dict(latest[-_WRITERS_KEPT:])
        if _write(mark, annotation.state):
            return mark


def _read(user: User, annotation_id: int, step: int, category: object) -> _Found:
    """It finds just what `blindness.own_annotation` does."""
    asked: dict[str, Any] = {
        "user": user.pk,
        "annotation": _comparable(annotation_id),
        "step": _comparable(step),
        "category": category,
        "fresh": connection.ops.adapt_datetimefield_value(renewal.fresh_until()),
    }
    with connection.cursor() as cursor:
        cursor.execute(_READ, asked)
        row = cursor.fetchone()
    if row is None:
        raise blindness.NotTheirs
    state, locked, trial, steps, just_renewed, knows_category, writers, *values = row
    stored = {}
    if writers is not None:
        stored = dict(zip(_FIELDS, values, strict=True), writers=json.loads(writers))
    return _Found(
        Annotation(pk=annotation_id, state=state, locked=locked, trial=trial),
        Mark(annotation_id=annotation_id, step=step, **stored),
        steps,
        bool(just_renewed),
        bool(knows_category),
    )


def _comparable(number: int) -> int:
    """One that no column can hold matches no row."""
    return number if 0 <= number <= _LARGEST_INTEGER else -1


def _write(mark: Mark, state: str) -> bool:
    lock = "FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    values: list[Any] = [mark.step, json.dumps(mark.writers)]
    values += (getattr(mark, name) for name in _FIELDS)
    with connection.cursor() as cursor:
        cursor.execute(
            _WRITE.format(lock=lock), [*values, mark.annotation_id, state, mark.revision - 1]
        )
        return bool(cursor.rowcount)
