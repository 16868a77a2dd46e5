"""Merging one step again. The outcome is stored beside the others, and displaces no reviewer's."""

from annotate.gold import merges
from annotate.gold.assembly import standings_of
from annotate.gold.models import Remerge
from annotate.gold.reviewing import under_review
from annotate.jobs.models import UNFINISHED
from annotate.jobs.services import enqueue
from annotate.logs.models import Log
from annotate.projects.models import Member
from annotate.refusals import Conflict
from attribution.merging import needs_model

_NOTHING_TO_MERGE = "This step has only one reason and one ideal action, so nothing to merge."


def request(member: Member, log: Log, step: int) -> None:
    with under_review(member, log, step) as now:
        merges.required_model()
        if not needs_model(now.gold):
            raise Conflict(_NOTHING_TO_MERGE, code="nothing_to_merge")
        if not log.remerges.filter(step=step, job__state__in=UNFINISHED).exists():
            remerge = log.remerges.create(step=step)
            remerge.job = enqueue("gold.merge_again", remerge_id=remerge.pk)
            remerge.save(update_fields=["job"])


def carry_out(remerge_id: int) -> None:
    """May raise ModelError."""
    wanted = Remerge.objects.filter(pk=remerge_id, log__project__deleted=False)
    remerge = wanted.select_related("log").first()
    if remerge is None or remerge.log.merges.filter(attempt=remerge_id).exists():
        return
    now = standings_of([remerge.log])[remerge.log_id].get(remerge.step)
    if now is None or not needs_model(now.gold):
        raise Conflict(_NOTHING_TO_MERGE)
    merges.merge_step(remerge.log, now.gold, merges.required_model(), attempt=remerge_id)
