"""Whether the people that a study has can finish it. What it reports is certain: more may lack."""

from collections.abc import Collection
from typing import Any

from django.db.models import (
    Count,
    Exists,
    F,
    Func,
    IntegerField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Sum,
)

from annotate.labeling import slots
from annotate.labeling.models import SUBMITTED, Annotation, Exposure, State
from annotate.logs.models import Log
from annotate.logs.queries import target_in, wanting_labels
from annotate.projects.models import Member, Project
from attribution.values import Value

_LOGS_NAMED = 5


class ShortLog(Value):
    number: int
    id: str


class Shortfall(Value):
    people: int
    """Those who may label now."""
    logs: int
    """Those that need more opinions than there are people who may still label them."""
    annotations: int
    """What these logs would still lack once everyone had done all that they may."""
    first_logs: list[ShortLog]
    beyond_caps: int
    """Further annotations that people could make, but for their caps."""

    @property
    def short_handed(self) -> bool:
        return bool(self.logs or self.beyond_caps)


def shortfall_of(project: Project) -> Shortfall:
    people = [each for each in project.members.filter(user__is_active=True) if each.may_label]
    everyone = {each.pk for each in people}
    short = _short_logs(project, everyone)
    found = short.aggregate(logs=Count("pk"), annotations=Sum("lacking", default=0))
    named = short.order_by("pk").values_list("pk", "name")[:_LOGS_NAMED] if found["logs"] else ()
    beyond_caps = 0
    if rooms := _rooms(project, people):
        for_the_capped = _short_logs(project, everyone - set(rooms))
        wanted = for_the_capped.aggregate(n=Sum("lacking", default=0))["n"] - found["annotations"]
        beyond_caps = max(0, wanted - sum(rooms.values()))
    return Shortfall(
        people=len(people),
        first_logs=[ShortLog(number=number, id=name) for number, name in named],
        beyond_caps=beyond_caps,
        **found,
    )


def _short_logs(project: Project, people: Collection[int]) -> QuerySet[Log]:
    """Those that these people cannot complete, each with the annotations that it is `lacking`."""
    # Adding 0 keeps SQLite from searching by person, which reads all their work for each log.
    readings = Annotation.objects.alias(person=F("member") + 0).filter(person__in=people)
    finished = readings.filter(log=OuterRef("pk")).exclude(
        state=State.DRAFT, locked=False, trial=False, released=False
    )
    own = Annotation.objects.filter(member=OuterRef("member"), log=OuterRef(OuterRef("pk")))
    sighted = Exposure.objects.alias(person=F("member") + 0).filter(
        ~Exists(own),
        person__in=people,
        log__project=project,
        log__content_hash=OuterRef("content_hash"),
    )
    barred = _people_in(finished) + _people_in(sighted) if people else 0
    lacking = target_in(project) - F("submitted") - len(people) + barred
    logs: QuerySet[Log] = project.logs.annotate(lacking=lacking)
    return logs.filter(wanting_labels(project), Q(lacking__gt=0))


def _people_in(rows: QuerySet[Any]) -> Subquery:
    people = Func("member", template="COUNT(DISTINCT %(expressions)s)", output_field=IntegerField())
    return Subquery(rows.values(people=people))


def _rooms(project: Project, people: list[Member]) -> dict[int, int]:
    """How many more logs each may submit, for those whose cap can stop them."""
    caps = {each.pk: each.cap for each in people if each.cap is not None}
    if not caps:
        return {}
    submitted = Annotation.objects.filter(SUBMITTED)
    done, held = (
        dict(rows.filter(member__in=caps).values_list("member").annotate(Count("pk")))
        for rows in (submitted, slots.live_claims())
    )
    rooms = {pk: max(cap - done.get(pk, 0), held.get(pk, 0)) for pk, cap in caps.items()}
    logs = project.logs.filter(wanting_labels(project)).count()
    return {pk: room for pk, room in rooms.items() if room < logs}
