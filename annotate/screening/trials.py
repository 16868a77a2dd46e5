"""Round two: a candidate labels screening logs, and a reviewer judges the work."""

from typing import Any

from annotate.labeling.trials import close_trial, open_trial
from annotate.projects import members
from annotate.projects.access import require_active
from annotate.projects.models import Member
from annotate.refusals import Conflict, Invalid
from annotate.screening import keys
from annotate.screening.deciding import (
    conclude,
    deciding,
    record,
    require_in,
    require_undecided,
)
from annotate.screening.models import Result, Round, Trial
from annotate.screening.queries import fresh_logs, keys_of, logs_of, plan_of
from annotate.screening.standing import Standing, standing_of

GRADES = ("correctness", "consistency", "explanation")
_DEEDS = {Result.PASSED: "Passed", Result.REJECTED: "Rejected", Result.RETRY: "Allowed a retry to"}


def start(candidate: Member) -> None:
    """Give them fresh logs, unless they have a trial open already."""
    project = candidate.project
    with members.changing(candidate) as candidate:
        require_active(candidate)
        standing = standing_of(candidate)
        require_in(standing, Round.TRIAL)
        if standing.open_trial:
            return
        wanted = plan_of(project).logs_per_trial
        log_ids = fresh_logs(project, [candidate])[candidate.pk][:wanted]
        if len(log_ids) < wanted:
            raise Conflict(
                "Your trial is not ready yet: the reviewers need to prepare more logs. They can "
                "see that you are waiting.",
                code="too_few_logs",
            )
        chosen = list(keys_of(project).filter(log__in=log_ids).select_related("log"))
        trial = Trial.objects.create(member=candidate)
        drafts = open_trial(candidate, [key.log for key in chosen])
        for key, draft in zip(chosen, drafts, strict=True):
            trial.logs.create(annotation=draft, key=key.steps, key_origin=key.origin)


def accept(
    by: Member, trial: Trial, log: str, step: int, accepted: bool, *, confirmed: bool = False
) -> None:
    """Take a mark outside the key for a valid perspective, or no longer."""
    keys.reveal(by, logs_of(trial), confirmed=confirmed)
    with deciding(by, trial.member) as standing:
        trial = _current(standing, trial)
        _require_open(standing, trial)
        row = next((each for each in trial.logs.all() if each.annotation.log.name == log), None)
        if row is None:
            raise Invalid("log", "This trial has no such log.")
        submission = row.annotation.submission
        marked = {mark.step for mark in submission.as_values()} if submission else set()
        if accepted and step not in marked - {each["step"] for each in row.key}:
            raise Invalid("step", f"Step {step} is not a submitted mark outside the key.")
        row.accepted = sorted({*row.accepted, step} if accepted else set(row.accepted) - {step})
        row.save(update_fields=["accepted"])


def review(
    by: Member,
    trial: Trial,
    *,
    result: Result | None = None,
    revision: int | None = None,
    confirmed: bool = False,
    **changes: Any,
) -> None:
    """Save the grades, `feedback` and `show_key` that are given. With a result, also decide.

    `revision` is the one that the changes were made to.
    """
    keys.reveal(by, logs_of(trial), confirmed=confirmed)
    with deciding(by, trial.member) as standing:
        trial = _current(standing, trial)
        changed = any(getattr(trial, name) != value for name, value in changes.items())
        if not changed and (trial.result, trial.reviewer_id) == (result, by.pk):
            return  # a double click
        _require_open(standing, trial)
        if changed and revision is not None and revision != trial.revision:
            raise Conflict(
                "This review has been saved since you opened it. Compare the two, then save again.",
                code="stale",
            )
        for name, value in changes.items():
            setattr(trial, name, value)
        trial.revision += changed
        trial.save()
        if result:
            _decide(by, standing.member, trial, result)


def _decide(by: Member, candidate: Member, trial: Trial, result: Result) -> None:
    if result == Result.PASSED and not trial.finished:
        raise Conflict("Only a finished trial can be passed.", code="unfinished")
    for grade in GRADES:
        if trial.finished and getattr(trial, grade) is None:
            raise Invalid(grade, f"Give a grade from 1 to 5 for {grade}.")
    if result != Result.PASSED and not trial.feedback.strip():
        raise Invalid("feedback", "Tell the candidate why.")
    conclude(trial, by, result)
    close_trial(candidate, list(logs_of(trial)))
    shown = ", and showed them the key" if trial.show_key else ""
    record(by, f"{_DEEDS[result]} {candidate.name} in round two{shown}.")


def _current(standing: Standing, trial: Trial) -> Trial:
    return next(each for each in standing.trials if each.pk == trial.pk)


def _require_open(standing: Standing, trial: Trial) -> None:
    require_undecided(trial)
    require_in(standing, Round.TRIAL)
