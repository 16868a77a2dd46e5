"""What only an admin does in screening."""

from collections.abc import Sequence

from django.db import transaction

from annotate.labeling.trials import close_trial
from annotate.projects import audit, members
from annotate.projects.access import Needs, require
from annotate.projects.models import Member, Project, Topic
from annotate.refusals import Conflict, Invalid
from annotate.screening import keys
from annotate.screening.deciding import conclude, deciding, record
from annotate.screening.models import Interview, Plan, Result, Round, Trial, Waiver
from annotate.screening.queries import keys_of, logs_of, plan_of
from annotate.screening.questions import Question

MOST_QUESTIONS = 30
MOST_LOGS = 20


def change_plan(
    by: Member, *, questions: Sequence[Question] | None = None, logs_per_trial: int | None = None
) -> None:
    """Interviews and trials that have begun stay as they are."""
    require(by, Needs.ADMIN)
    if questions is not None and not 1 <= len(questions) <= MOST_QUESTIONS:
        raise Invalid("questions", f"An interview has 1 to {MOST_QUESTIONS} questions.")
    if not all(question.text.strip() for question in questions or ()):
        raise Invalid("questions", "A question cannot be empty.")
    with transaction.atomic():
        members.lock(by.project)
        plan, deeds = plan_of(by.project), []
        if questions and tuple(questions) != plan.as_questions():
            plan.questions = [question.model_dump() for question in questions]
            deeds.append("Changed the interview questions.")
        if logs_per_trial and logs_per_trial != plan.logs_per_trial:
            plan.logs_per_trial = logs_per_trial
            deeds.append(f"Set the logs in a trial to {logs_per_trial}.")
        plan.save()
        for deed in deeds:
            audit.record(Topic.SETTINGS, by.user, by.project, deed)


def waive(by: Member, candidate: Member, round: Round, reason: str) -> None:
    """Count a round as cleared, even one that they were rejected in."""
    _require_admin_with(by, reason)
    with deciding(by, candidate) as standing:
        if (earlier := standing.waivers.get(round)) and earlier.reason == reason:
            return  # a double click
        if round not in standing.rounds_left:
            raise Conflict(f"{candidate.name} no longer needs {round.label}.", code="cleared")
        Waiver.objects.create(member=candidate, round=round, reason=reason, admin=by)
        if round == Round.TRIAL and standing.open_trial:
            close_trial(standing.member, list(logs_of(standing.open_trial)))
        record(by, f"Waived {round.label} for {candidate.name}.", reason)


def reopen(by: Member, candidate: Member, reason: str, *, another_try: bool = False) -> None:
    """Undo a rejection. The same work is reviewed again, unless they get `another_try`."""
    _require_admin_with(by, reason)
    with deciding(by, candidate) as standing:
        rejected = standing.rejection
        if rejected is None:
            raise Conflict(f"{candidate.name} has no rejection to undo.", code="not_rejected")
        if isinstance(rejected, Interview):
            rejected.submitted_at = None if another_try else rejected.submitted_at
            _undecide(rejected)
        elif another_try:
            conclude(rejected, by, Result.RETRY)
        elif rejected.finished:
            _undecide(rejected)
            for key in keys_of(by.project).filter(log__in=logs_of(rejected)):
                keys.pass_on(key)
        else:
            raise Conflict("That trial ended unfinished. Allow another try.", code="unfinished")
        what = "another try" if another_try else "a new review"
        record(by, f"Undid the rejection of {candidate.name}, for {what}.", reason)


def erase(project: Project) -> None:
    """Delete all that screening holds of a project, so that its logs and members can go."""
    for model in (Trial, Interview, Waiver):
        model.objects.filter(member__project=project).delete()
    keys_of(project).delete()
    Plan.objects.filter(project=project).delete()


def _require_admin_with(by: Member, reason: str) -> None:
    require(by, Needs.ADMIN)
    if not reason.strip():
        raise Invalid("reason", "Give a reason. It goes in the audit trail.")


def _undecide(row: Interview | Trial) -> None:
    """What the reviewer wrote stays, as a draft for the next decision."""
    row.result, row.reviewer, row.decided_at = "", None, None
    row.save()
