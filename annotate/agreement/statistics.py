"""Measuring a project: for a snapshot in a job, or afresh for a command."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from django.utils import timezone

from annotate.agreement import log_sets, tallies
from annotate.agreement.models import Snapshot
from annotate.gold.selection import RETIRED
from annotate.labeling.queries import left_out_labels
from annotate.projects.models import Project
from attribution.agreement import AgreementReport, Filters
from attribution.agreement.filters import CountedLog, MarkedLog
from attribution.agreement.report import measure_marks

UNFILTERED = Filters()


class _Measured(NamedTuple):
    report: AgreementReport
    log_ids: list[int]
    label_versions: int


def take_snapshot(project: Project, key: str) -> None:
    if not key:
        Snapshot.objects.get_or_create(project=project, key=key)
    stored = project.snapshots.filter(key=key)
    filters = stored.values_list("filters", flat=True).first()
    if filters is None:  # newer filters have taken its place
        return
    made_at = timezone.now()
    report, log_ids, label_versions = _measure(project, Filters(**filters), {})
    stored.update(
        report=report.model_dump(mode="json", exclude={"how_to_read"}),
        log_ids=log_sets.pack(log_ids),
        # Read last: a change meanwhile then leaves the snapshot stale, and so is counted again.
        left_out_annotators=left_out_labels(project),
        label_versions=label_versions,
        made_at=made_at,
    )


def fresh_agreement(project: Project, filters: Filters = UNFILTERED) -> AgreementReport:
    """For the operator: as of now, and under people's own names."""
    return _measure(project, filters, dict(project.members.values_list("pseudonym", "name"))).report


def _measure(project: Project, filters: Filters, names: Mapping[str, str]) -> _Measured:
    tallies.catch_up(project)
    label_versions = retired_logs = 0
    log_ids = []

    def in_use() -> Iterator[MarkedLog]:
        nonlocal label_versions, retired_logs
        for row in tallies.read(project.logs.all(), names):
            label_versions += row.label_version
            if row.retired:
                retired_logs += 1
                continue
            if isinstance(filters.apply(row.log), CountedLog):
                log_ids.append(row.pk)
            yield row.log

    report = measure_marks(in_use(), filters)
    left_out = report.left_out | ({RETIRED: retired_logs} if retired_logs else {})
    return _Measured(report.model_copy(update={"left_out": left_out}), log_ids, label_versions)
