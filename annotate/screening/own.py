"""A person's own screening, with nothing in it that is for reviewers."""

from datetime import datetime

from pydantic import Field

from annotate.projects.models import Member
from annotate.screening.models import Interview, Round, Trial
from annotate.screening.queries import fresh_logs, plan_of
from annotate.screening.standing import Stage, standing_of
from attribution.values import Value


class OwnAnswer(Value):
    number: int
    question: str
    text: str
    revision: int


class OwnInterview(Value):
    answers: tuple[OwnAnswer, ...]
    submitted_at: datetime | None
    result: str | None
    note: str | None


class OwnTrialLog(Value):
    log: str
    annotation: int = Field(description="Mark and submit it like any other annotation.")
    submitted: bool


class OwnTrial(Value):
    id: int
    logs: tuple[OwnTrialLog, ...]
    result: str | None
    feedback: str | None
    key_shown: bool


class OwnScreening(Value):
    stage: Stage
    waived: tuple[Round, ...]
    interview: OwnInterview | None
    trials: tuple[OwnTrial, ...]
    logs_per_trial: int
    trial_ready: bool = Field(description="Whether they can start a new trial now.")
    next_annotation: int | None = Field(description="The first unfinished log of an open trial.")


def screening_of(member: Member) -> OwnScreening:
    standing, wanted = standing_of(member), plan_of(member.project).logs_per_trial
    due = standing.stage == Stage.TRIAL and not standing.open_trial
    return OwnScreening(
        stage=standing.stage,
        waived=tuple(each for each in Round if each in standing.waivers),
        interview=_interview(standing.interview) if standing.interview else None,
        trials=tuple(map(_trial, standing.trials)),
        logs_per_trial=wanted,
        trial_ready=due and len(fresh_logs(member.project, [member])[member.pk]) >= wanted,
        next_annotation=standing.next_draft.pk if standing.next_draft else None,
    )


def _interview(interview: Interview) -> OwnInterview:
    written = {each.number: each for each in interview.entries.filter(author=interview.member_id)}
    answers = (
        OwnAnswer(
            number=number,
            question=question["text"],
            text=written[number].text if number in written else "",
            revision=written[number].revision if number in written else 0,
        )
        for number, question in enumerate(interview.questions, start=1)
    )
    return OwnInterview(
        answers=tuple(answers),
        submitted_at=interview.submitted_at,
        result=interview.result or None,
        note=interview.feedback if interview.result else None,
    )


def _trial(trial: Trial) -> OwnTrial:
    logs = (
        OwnTrialLog(log=work.log.name, annotation=work.pk, submitted=bool(work.submission_id))
        for work in (each.annotation for each in trial.logs.all())
    )
    return OwnTrial(
        id=trial.pk,
        logs=tuple(logs),
        result=trial.result or None,
        feedback=trial.feedback if trial.result else None,
        key_shown=bool(trial.result) and trial.show_key,
    )
