"""Starting, resuming and cancelling a run's judging."""

from django.db import transaction
from django.utils import timezone

from annotate.jobs.models import Job, JobState
from annotate.jobs.services import enqueue
from annotate.judging.models import Ending, Judging
from annotate.judging.queries import judging_of
from annotate.launching import catalogue
from annotate.projects import audit, members
from annotate.projects.access import require_unarchived
from annotate.projects.models import Member, Topic
from annotate.refusals import Conflict
from annotate.runs.models import Run
from annotate.runs.queries import require_contender
from attribution.counting import counted
from attribution.llm.setbacks import Setbacks


def start(
    member: Member, run: Run, model: str, budget_tokens: int, *, retry_missing: bool = False
) -> Judging:
    """It judges only what has no verdict yet, so starting again is resuming."""
    require_unarchived(run.project)
    require_contender(run)
    judge = catalogue.connected(model).name
    with transaction.atomic():
        members.lock(run.project)
        last = judging_of(run)
        if last and last.under_way:
            raise Conflict(
                "This run is being judged. Wait for that to end, or cancel it.", code="under_way"
            )
        if retry_missing:
            run.verdicts.filter(judge=judge, failed=True).delete()
        judging = Judging(run=run, judge=judge, budget_tokens=budget_tokens)
        if last and last.judge == judge:
            setbacks = Setbacks(**last.setbacks)
            setbacks.resume()
            judging.setbacks = setbacks.model_dump(mode="json")
        judging.round, judging.turn = (last.round + 1, last.turn + 1) if last else (1, 1)
        judging.job = enqueue("judging.judge", run_id=run.pk, turn=judging.turn)
        judging.save()
        budget = counted(budget_tokens, "token")
        _record(member, f"Started judging the run {run.name} by {judge}, with a budget of {budget}")
    return judging


def cancel(member: Member, run: Run) -> None:
    """A call that is under way is finished, and its verdict kept."""
    with transaction.atomic():
        judging = Judging.objects.select_for_update().filter(run=run, ending="").first()
        if judging and judging.under_way:
            judging.ending = Ending.CANCELLED
            judging.save(update_fields=["ending"])
            unclaimed = Job.objects.filter(pk=judging.job_id or 0, state=JobState.QUEUED)
            unclaimed.update(state=JobState.DONE, finished_at=timezone.now())
            _record(member, f"Cancelled the judging of the run {run.name}")


def _record(member: Member, deed: str) -> None:
    audit.record(Topic.SETTINGS, member.user, member.project, f"{deed}.")
