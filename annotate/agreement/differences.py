"""The steps on which two annotators differ."""

from typing import NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.db.models.functions import Substr
from pydantic import Field

from annotate.agreement import tallies, withholding
from annotate.labeling import blindness
from annotate.labeling.queries import votes, votes_on
from annotate.logs.models import Step
from annotate.projects.models import Member
from annotate.refusals import NotFound
from attribution.agreement import Filters
from attribution.agreement.filters import CountedLog
from attribution.labels import Mark
from attribution.values import Value

STEPS_A_PAGE = 20
_NEARBY = 2
_EXCERPT = 300


class VotedMark(Mark):
    """A mark as it was submitted."""


class Side(Value):
    annotator: str
    mark: VotedMark | None = Field(description="Under a category filter, it may be of another one.")
    nearby: VotedMark | None = Field(
        description="Without a mark here, their nearest within two steps."
    )


class Difference(Value):
    log: str
    log_number: int = Field(description="In the addresses of pages.")
    step: int
    agent: str
    excerpt: str
    sides: tuple[Side, Side]


class Differences(Value):
    annotators: tuple[str, str]
    filters: Filters
    logs: int = Field(description="Those that both submitted, and that pass the filters.")
    count: int
    page: int
    pages: int
    stale: bool
    results: tuple[Difference, ...]


class Place(NamedTuple):
    log_id: int
    step: int


def differences(
    member: Member,
    pair: tuple[str, str],
    filters: Filters,
    number: str | None,
    *,
    confirmed: bool = False,
) -> tuple[Differences, "Page[Place]"]:
    """One page, in the order of the logs. It reveals the logs that it shows."""
    project = member.project
    if project.members.filter(pseudonym__in=pair).count() != 2:
        raise NotFound("The project has no such pair of annotators.")
    common = project.logs.filter(retired=False)
    for name in pair:
        theirs = votes().filter(member__project=project, member__pseudonym=name)
        common = common.filter(pk__in=theirs.values("log"))
    log_ids, places = [], []
    for row in tallies.read(common, {}):
        kept = filters.apply(row.log)
        if isinstance(kept, CountedLog) and kept.marks.keys() >= set(pair):
            log_ids.append(row.pk)
            one, other = (kept.marks[name].keys() for name in pair)
            places += [Place(row.pk, step) for step in sorted(one ^ other)]
    page = Paginator(places, STEPS_A_PAGE).get_page(number)

    shown = project.logs.filter(pk__in={place.log_id for place in page})
    if len(log_ids) < withholding.FEWEST_LOGS:
        # On so few, even an empty list or not being asked would say what the two marked.
        few = project.logs.filter(pk__in=log_ids)
        blindness.require_not_on_trial(member, few)
        shown |= blindness.at_stake(member, few)
    blindness.reveal(member, shown, confirmed=confirmed)
    found = Differences(
        annotators=pair,
        filters=filters,
        logs=len(log_ids),
        count=len(places),
        page=page.number,
        pages=page.paginator.num_pages,
        stale=tallies.behind(common).exists(),
        results=_describe(list(page), pair),
    )
    return found, page


def _describe(places: list[Place], pair: tuple[str, str]) -> tuple[Difference, ...]:
    if not places:
        return ()
    annotations = votes_on({place.log_id for place in places})
    wanted = Q(*(Q(log=log, number=step) for log, step in places), _connector=Q.OR)
    steps = Step.objects.filter(wanted).annotate(start=Substr("content", 1, _EXCERPT + 1))
    rows = steps.order_by("log", "number").values_list(
        "log", "log__name", "number", "agent", "start"
    )

    def side(name: str, log_id: int, step: int) -> Side:
        marks = [m for each in annotations[log_id] if each.annotator == name for m in each.marks]
        close = [VotedMark(**dict(mark)) for mark in marks if abs(mark.step - step) <= _NEARBY]
        nearest = min(close, key=lambda mark: (abs(mark.step - step), mark.step), default=None)
        here = nearest is not None and nearest.step == step
        return Side(
            annotator=name, mark=nearest if here else None, nearby=None if here else nearest
        )

    return tuple(
        Difference(
            log=name,
            log_number=log_id,
            step=step,
            agent=agent,
            excerpt=start[:_EXCERPT] + "…" * (len(start) > _EXCERPT),
            sides=(side(pair[0], log_id, step), side(pair[1], log_id, step)),
        )
        for log_id, name, step, agent, start in rows
    )
