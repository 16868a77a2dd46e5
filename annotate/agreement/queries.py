from datetime import datetime

from django.db.models import Count, Q, Sum

from annotate.agreement.models import Snapshot
from annotate.gold.selection import RETIRED
from annotate.labeling.queries import left_out_labels
from annotate.projects.models import Project
from attribution.agreement import Agreement, LogVotes, measure_agreement
from attribution.agreement.project import TOO_FEW


class DatedAgreement(Agreement):
    left_out_annotators: dict[str, int]
    as_of: datetime | None
    stale: bool
    """Whether there are submissions that it does not count yet."""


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
