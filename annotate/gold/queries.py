"""Results, as a member may see them."""

from datetime import datetime

from django.db.models import Count, Q, Sum

from annotate.gold.assembly import gold_of
from annotate.gold.models import Export, Snapshot
from annotate.gold.statistics import RETIRED
from annotate.jobs.models import JobState
from annotate.labeling import blindness
from annotate.labeling.queries import left_out_labels, skips_in
from annotate.logs.models import Log
from annotate.projects.models import Member, Project
from annotate.refusals import Conflict, NotFound
from attribution.agreement import Agreement, LogVotes, measure_agreement
from attribution.agreement.project import TOO_FEW
from attribution.labels import GoldLog
from attribution.values import Value


class Skip(Value):
    annotator: str
    reason: str


class LogResults(Value):
    log: GoldLog
    complete: bool
    retired: bool
    skips: tuple[Skip, ...]
    left_out_annotators: dict[str, int]


class DatedAgreement(Agreement):
    left_out_annotators: dict[str, int]
    as_of: datetime | None
    stale: bool
    """Whether there are submissions that it does not count yet."""


def log_results(member: Member, log: Log, *, confirmed: bool = False) -> LogResults:
    blindness.reveal(member, member.project.logs.filter(pk=log.pk), confirmed=confirmed)
    [gold] = gold_of([log])
    skips = skips_in(member.project).filter(log=log)
    return LogResults(
        log=gold,
        complete=len(gold.annotators) >= member.project.annotators_per_log,
        retired=log.retired,
        left_out_annotators=left_out_labels(member.project, log=log),
        skips=tuple(Skip(annotator=s.member.pseudonym, reason=s.skip_reason) for s in skips),
    )


def agreement_of(project: Project) -> DatedAgreement:
    """It names no log and no step, so it exposes nobody."""
    snapshot = Snapshot.objects.filter(project=project).first()
    now = project.logs.aggregate(
        logs=Count("pk"),
        unused=Count("pk", filter=Q(retired=True)),
        versions=Sum("label_version", default=0),
    )
    fields = snapshot.agreement if snapshot else measure_agreement(list[LogVotes]()).model_dump()
    # Logs imported since the snapshot have no annotations, and are left out like the others.
    retired = min(now["unused"], now["logs"] - fields["logs"])
    reasons = {TOO_FEW: now["logs"] - fields["logs"] - retired, RETIRED: retired}
    fields["left_out"] = {why: logs for why, logs in reasons.items() if logs}
    return DatedAgreement(
        **fields,
        left_out_annotators=left_out_labels(project),
        as_of=snapshot.made_at if snapshot else None,
        stale=now["versions"] != (snapshot.label_versions if snapshot else 0),
    )


def own_export(member: Member, export_id: int) -> Export:
    if export := member.exports.select_related("job").filter(pk=export_id).first():
        return export
    raise NotFound("You have no such export. Exports are kept for a week.")


def finished_export(member: Member, export_id: int) -> Export:
    export = own_export(member, export_id)
    if not export.job or export.job.state != JobState.DONE:
        raise Conflict("This export is not finished.", code="not_ready")
    return export
