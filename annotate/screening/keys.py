"""The keys of screening logs. Whoever reads or writes one can never label its log."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from annotate.gold.assembly import gold_of
from annotate.labeling import blindness, steering
from annotate.logs import storage
from annotate.logs.models import Log
from annotate.projects import audit, members
from annotate.projects.access import Needs, require, require_unarchived
from annotate.projects.models import Member, Topic
from annotate.refusals import Conflict, Invalid
from annotate.screening.deciding import record
from annotate.screening.models import Key, KeyStep, Source, TrialLog

_Texts = tuple[int, str, str]


def reveal(member: Member, logs: QuerySet[Log], *, confirmed: bool = False) -> None:
    require(member, Needs.REVIEWER)
    blindness.reveal(member, logs, confirmed=confirmed, what="key")


def key_of(member: Member, log: Log, *, confirmed: bool = False) -> Key:
    """For a log that has none, an empty one at revision 0."""
    reveal(member, Log.objects.filter(pk=log.pk), confirmed=confirmed)
    return _stored(log)


def write_key(
    by: Member,
    log: Log,
    steps: Iterable[KeyStep],
    *,
    revision: int | None = None,
    retire: bool = False,
    confirmed: bool = False,
) -> Key:
    """`revision` is the one that the steps were made from."""
    ordered = tuple(sorted(set(steps), key=lambda each: each.step))
    with _changing(by, log, retire, confirmed) as key:
        if key.pk and ordered == key.as_values():
            return key  # a double click
        if revision is not None and revision != key.revision:
            raise Conflict(
                "The key has changed since you opened it. Check it, then save again.", code="stale"
            )
        _require_sound(ordered, key)
        _store(by, key, ordered)
    return key


def copy_key(
    by: Member,
    log: Log,
    source: Source,
    *,
    min_votes: int = 1,
    retire: bool = False,
    confirmed: bool = False,
) -> Key:
    """Start a key from the log's references or its gold. It does not follow later votes."""
    votes = min_votes if source == Source.GOLD else None
    with _changing(by, log, retire, confirmed) as key:
        steps = _joined(_from_gold(log, votes)) if votes else reference_steps(log)
        if key.pk and (key.source, key.min_votes, key.as_values()) == (source, votes, steps):
            return key  # a double click
        if key.pk:
            raise Conflict("This log already has a key. Edit it, or delete it first.")
        if not steps:
            raise Conflict(
                f"No step of this log has {votes} or more votes."
                if votes
                else "This log has no reference that names one of its steps."
            )
        key.source, key.min_votes = source, votes
        _store(by, key, steps)
    return key


def reference_steps(log: Log) -> tuple[KeyStep, ...]:
    return _joined(_from_references(log))


def delete_key(by: Member, log: Log) -> None:
    """No new trial gets the log. Those that have it keep their copy of the key."""
    require(by, Needs.REVIEWER)
    require_unarchived(by.project)
    blindness.require_not_on_trial(by, Log.objects.filter(pk=log.pk))
    with transaction.atomic():
        members.lock(by.project)
        if Key.objects.filter(log=log).delete()[0]:
            audit.record(Topic.DELETIONS, by.user, by.project, f"Deleted the key of {log.name}.")


def pass_on(key: Key) -> None:
    """Undecided trials follow the key. Hold the project's lock."""
    undecided = TrialLog.objects.filter(annotation__log=key.log_id, trial__result="")
    undecided.update(key=key.steps, key_origin=key.origin)


@contextmanager
def _changing(by: Member, log: Log, retire: bool, confirmed: bool) -> Iterator[Key]:
    require_unarchived(by.project)
    if retire:
        require(by, Needs.ADMIN)
    # Outside the transaction, because a refusal can also tell them something of the labels.
    reveal(by, Log.objects.filter(pk=log.pk), confirmed=confirmed)
    with transaction.atomic():
        members.lock(by.project)
        yield _stored(log)
        if retire:
            steering.steer_logs(by, by.project.logs.filter(pk=log.pk, retired=False), retired=True)


def _stored(log: Log) -> Key:
    return Key.objects.filter(log=log).first() or Key(log=log)


def _store(by: Member, key: Key, steps: Sequence[KeyStep]) -> None:
    if key.pk is None:
        record(by, f"Made {key.log.name} a screening log.")
    key.steps, key.revision = [step.model_dump() for step in steps], key.revision + 1
    key.save()
    pass_on(key)


def _require_sound(steps: Sequence[KeyStep], key: Key) -> None:
    if not steps:
        raise Invalid("steps", "A key needs at least one step. You can delete the key instead.")
    last, kept, seen = key.log.step_count - 1, set(key.as_values()), set()
    for each in steps:
        if not 0 <= each.step <= last:
            raise Invalid("steps", f"This log has steps 0 to {last}, and no step {each.step}.")
        if each.step in seen:
            raise Invalid("steps", f"Step {each.step} is already in the key.")
        if not each.reason.strip() and each not in kept:  # a copied step may have come without
            raise Invalid("steps", f"Step {each.step} needs a reason.")
        seen.add(each.step)


def _from_references(log: Log) -> Iterator[_Texts]:
    for reference in storage.load([log])[0].references:
        if reference.step is not None and 0 <= reference.step < log.step_count:
            yield reference.step, reference.reason, reference.ideal_action


def _from_gold(log: Log, min_votes: int) -> Iterator[_Texts]:
    """The perspectives in their own words, without the pseudonyms: candidates may see a key."""
    for step in gold_of([log])[0].gold:
        if step.votes >= min_votes:
            yield from ((step.step, view.reason, view.ideal_action) for view in step.perspectives)


def _joined(texts: Iterable[_Texts]) -> tuple[KeyStep, ...]:
    reasons, actions = defaultdict(list), defaultdict(list)
    for step, reason, action in texts:
        reasons[step].append(reason)
        actions[step].append(action)

    def join(parts: list[str]) -> str:
        return "\n\n".join(dict.fromkeys(filter(None, parts)))

    return tuple(
        KeyStep(step=step, reason=join(reasons[step]), ideal_action=join(actions[step]))
        for step in sorted(reasons)
    )
