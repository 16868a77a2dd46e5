"""A submission recounts one log, and the project's snapshots are made from those counts."""

from collections.abc import Iterator, Mapping, Sequence

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from annotate.agreement.models import Snapshot, Tally
from annotate.gold.selection import RETIRED
from annotate.labeling.queries import votes_on
from annotate.logs.models import Log
from annotate.projects.models import Project
from attribution.agreement import Agreement, LogVotes, measure_agreement

_LOGS_AT_ONCE = 200


def recount(log_ids: Sequence[int]) -> None:
    with transaction.atomic():
        logs = Log.objects.filter(pk__in=log_ids).select_for_update(no_key=True).order_by("pk")
        versions = dict(logs.values_list("pk", "label_version"))
        votes = votes_on(versions)
        Tally.objects.bulk_create(
            (
                Tally(
                    log_id=pk,
                    label_version=version,
                    marked={each.annotator: [m.step for m in each.marks] for each in votes[pk]},
                )
                for pk, version in versions.items()
            ),
            update_conflicts=True,
            unique_fields=["log"],
            update_fields=["label_version", "marked"],
        )


def take_snapshot(project: Project) -> None:
    made_at = timezone.now()
    agreement, label_versions = _measure(project, {})
    Snapshot.objects.update_or_create(
        project=project,
        defaults={
            "agreement": agreement.model_dump(mode="json"),
            "label_versions": label_versions,
            "made_at": made_at,
        },
    )


def fresh_agreement(project: Project) -> Agreement:
    """For the operator: as of now, and under people's own names."""
    return _measure(project, dict(project.members.values_list("pseudonym", "name")))[0]


def _measure(project: Project, names: Mapping[str, str]) -> tuple[Agreement, int]:
    labelled = project.logs.filter(label_version__gt=0)
    behind = labelled.filter(Q(tally=None) | Q(tally__label_version__lt=F("label_version")))
    waiting = list(behind.values_list("pk", flat=True))
    for start in range(0, len(waiting), _LOGS_AT_ONCE):
        recount(waiting[start : start + _LOGS_AT_ONCE])
    label_versions = retired_logs = 0

    def votes() -> Iterator[LogVotes]:
        nonlocal label_versions, retired_logs
        rows = project.logs.values_list(
            "step_count", "tally__label_version", "tally__marked", "retired"
        )
        for steps, version, marked, retired in rows.iterator():
            label_versions += version or 0
            if retired:
                retired_logs += 1
                continue
            people = (marked or {}).items()
            yield LogVotes(steps, {names.get(who, who): frozenset(at) for who, at in people})

    agreement = measure_agreement(votes())
    left_out = agreement.left_out | ({RETIRED: retired_logs} if retired_logs else {})
    return agreement.model_copy(update={"left_out": left_out}), label_versions
