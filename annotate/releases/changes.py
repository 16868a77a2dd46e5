"""What differs between two releases."""

import hashlib
from collections.abc import Iterable
from typing import Literal

import orjson
from django.db.models import Exists, OuterRef, QuerySet

from annotate.labeling import blindness
from annotate.logs.models import Log
from annotate.projects.models import Member
from annotate.releases.models import Release, ReleasedLog
from attribution.labels import GoldLog, GoldStep
from attribution.values import Value

Kind = Literal["added", "removed", "changed"]


class StepOutline(Value):
    votes: int
    rank: int
    reason: str
    ideal_action: str
    method: str
    review: str
    perspectives: dict[str, str]
    """A hash of each, by pseudonym."""


class Outline(Value):
    partition: str | None
    annotators: tuple[str, ...]
    steps: dict[int, StepOutline]
    provenance: str
    """A hash of the readings, and of how each text was made."""

    def digest(self) -> str:
        """Of the gold alone: dividing a release changes no label."""
        return _hash([self.model_copy(update={"partition": None})])


class StepChange(Value):
    step: int
    before: StepOutline | None
    after: StepOutline | None
    perspectives: tuple[str, ...]
    """Whose are new, gone or different."""

    @property
    def same_texts(self) -> bool:
        return (
            len({each and (each.reason, each.ideal_action) for each in (self.before, self.after)})
            == 1
        )


class LogChange(Value):
    log: str
    kind: Kind
    partitions: tuple[str | None, str | None]
    """Before and after."""
    annotators_added: tuple[str, ...]
    annotators_removed: tuple[str, ...]
    steps: tuple[StepChange, ...]
    """Only for a changed log. If there is none, and nothing else differs, its provenance does."""


class ChangeTotals(Value):
    added: int
    removed: int
    changed: int
    unchanged: int
    moved: int
    """Logs, changed or not, that both releases hold in different partitions."""
    credits: tuple[str, ...]
    """The fields that differ."""


def outline_of(log: GoldLog) -> Outline:
    return Outline(
        partition=log.partition,
        annotators=log.annotators,
        steps={step.step: _step_outline(step) for step in log.gold},
        provenance=_hash([*log.readings, *(step.merge for step in log.gold)]),
    )


def totals(old: Release, new: Release) -> ChangeTotals:
    """They name no log, so they expose nobody."""
    added, removed = (_only_in(*pair).count() for pair in ((new, old), (old, new)))
    changed = _changed(old, new).count()
    was, now = (dict(each.entries.values_list("log", "outline__partition")) for each in (old, new))
    before, after = old.about["credits"], new.about["credits"]
    return ChangeTotals(
        added=added,
        removed=removed,
        changed=changed,
        unchanged=new.entries.count() - added - changed,
        moved=sum(bool(part and was.get(log) and was[log] != part) for log, part in now.items()),
        credits=tuple(name for name in after if before.get(name) != after[name]),
    )


def differing_logs(old: Release, new: Release) -> QuerySet[Log]:
    """Show them only through `describe`."""
    same = Exists(old.entries.filter(log=OuterRef("log"), digest=OuterRef("digest")))
    in_either = ReleasedLog.objects.filter(release__in=[old, new]).values("log")
    logs = Log.objects.filter(pk__in=in_either).exclude(
        pk__in=new.entries.filter(same).values("log")
    )
    return logs.only("name").order_by("pk")


def describe(
    member: Member, old: Release, new: Release, logs: Iterable[Log], *, confirmed: bool = False
) -> list[LogChange]:
    names = {log.pk: log.name for log in logs}
    blindness.reveal(member, Log.objects.filter(pk__in=names), confirmed=confirmed)
    before, after = (
        {
            log_id: Outline.model_validate(outline)
            for log_id, outline in release.entries.filter(log__in=names).values_list(
                "log", "outline"
            )
        }
        for release in (old, new)
    )
    return [_change(name, before.get(pk), after.get(pk)) for pk, name in names.items()]


def _change(log: str, old: Outline | None, new: Outline | None) -> LogChange:
    were, are = (each.annotators if each else () for each in (old, new))
    steps = []
    if old and new:
        for number in sorted(old.steps.keys() | new.steps.keys()):
            before, after = old.steps.get(number), new.steps.get(number)
            if before != after:
                one, other = (
                    set(each.perspectives.items() if each else ()) for each in (before, after)
                )
                who = tuple(sorted({name for name, _ in one ^ other}))
                steps.append(StepChange(step=number, before=before, after=after, perspectives=who))
    return LogChange(
        log=log,
        kind="changed" if old and new else "added" if new else "removed",
        partitions=(old.partition if old else None, new.partition if new else None),
        annotators_added=tuple(name for name in are if name not in were),
        annotators_removed=tuple(name for name in were if name not in are),
        steps=tuple(steps),
    )


def _only_in(one: Release, other: Release) -> QuerySet[ReleasedLog]:
    return one.entries.filter(~Exists(other.entries.filter(log=OuterRef("log"))))


def _changed(old: Release, new: Release) -> QuerySet[ReleasedLog]:
    """The new release's entries."""
    was = old.entries.filter(log=OuterRef("log")).exclude(digest=OuterRef("digest"))
    return new.entries.filter(Exists(was))


def _step_outline(step: GoldStep) -> StepOutline:
    return StepOutline(
        **step.model_dump(include={"votes", "rank", "reason", "ideal_action", "review"}),
        method=step.merge.method,
        perspectives={view.annotator: _hash([view]) for view in step.perspectives},
    )


def _hash(values: Iterable[Value]) -> str:
    # Without defaults, so that a field added later does not make every log look changed.
    dumped = [each.model_dump(mode="json", exclude_defaults=True) for each in values]
    return hashlib.sha256(orjson.dumps(dumped, option=orjson.OPT_SORT_KEYS)).hexdigest()
