"""Candidates as reviewers see them. Nothing here tells of a key or a mark, so it exposes nobody."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import Field

from annotate.projects.access import Needs, require
from annotate.projects.models import Member, Role, Screening
from annotate.screening.models import Interview, Round, Trial
from annotate.screening.queries import fresh_logs, keys_of, people_of, plan_of, require_may_review
from annotate.screening.standing import Stage, Standing, standing_of, standings_of
from attribution.values import Value


class TrialSummary(Value):
    id: int
    logs: int
    submitted: int
    result: str | None
    reviewer: str | None
    created_at: datetime


class Candidate(Value):
    id: int = Field(description="Their id as a member.")
    name: str
    stage: Stage
    since: datetime = Field(description="When their screening last moved.")
    rounds_left: tuple[Round, ...]
    all_waived: bool = Field(description="An admin has waived their screening as a whole.")
    interview_begun: bool
    open_trial: TrialSummary | None
    logs_lacking: int = Field(description="How many more screening logs their trial waits for.")
    waits_on_you: bool


class Board(Value):
    screening_logs: int
    logs_per_trial: int
    candidates: tuple[Candidate, ...] = Field(description="The longest wait first.")


class ReviewerNotes(Value):
    author: str
    own: bool
    text: str
    revision: int


class AskedQuestion(Value):
    number: int
    question: str
    hint: str
    answer: str | None = Field(description="Null until the candidate submits.")
    notes: tuple[ReviewerNotes, ...]


class InterviewReview(Value):
    questions: tuple[AskedQuestion, ...]
    submitted_at: datetime | None
    score: int | None
    note: str
    result: str | None
    reviewer: str | None
    decided_at: datetime | None


class GivenWaiver(Value):
    round: Round
    reason: str
    admin: str


class CandidateFile(Candidate):
    rejected: bool
    interview: InterviewReview | None
    trials: tuple[TrialSummary, ...]
    waivers: tuple[GivenWaiver, ...]


def board_for(reviewer: Member) -> Board:
    """Annotators are candidates from the start, and staff once they begin."""
    require(reviewer, Needs.REVIEWER)
    project = reviewer.project
    everyone = standings_of(list(people_of(project)))
    standings = [each for each in everyone if each.begun or each.member.role == Role.ANNOTATOR]
    return Board(
        screening_logs=keys_of(project).values("log__content_hash").order_by().distinct().count(),
        logs_per_trial=plan_of(project).logs_per_trial,
        candidates=tuple(sorted(_candidates(reviewer, standings), key=lambda each: each.since)),
    )


def file_of(reviewer: Member, candidate: Member) -> CandidateFile:
    require_may_review(reviewer, candidate)
    standing = standing_of(candidate)
    return CandidateFile(
        **dict(_candidates(reviewer, [standing])[0]),
        rejected=standing.rejection is not None,
        interview=_interview(reviewer, standing.interview) if standing.interview else None,
        trials=tuple(map(_trial, standing.trials)),
        waivers=tuple(
            GivenWaiver(round=Round(each.round), reason=each.reason, admin=each.admin.name)
            for each in standing.waivers.values()
        ),
    )


def _candidates(reviewer: Member, standings: Sequence[Standing]) -> list[Candidate]:
    wanted = plan_of(reviewer.project).logs_per_trial
    due = [each.member for each in standings if each.stage == Stage.TRIAL and not each.open_trial]
    fresh = fresh_logs(reviewer.project, due)
    lacking = {pk: max(0, wanted - len(logs)) for pk, logs in fresh.items()}
    in_review = (Stage.INTERVIEW_REVIEW, Stage.TRIAL_REVIEW)
    return [
        Candidate(
            id=each.member.pk,
            name=each.member.name,
            stage=each.stage,
            since=each.since,
            rounds_left=tuple(each.rounds_left),
            all_waived=each.member.screening == Screening.WAIVED,
            interview_begun=each.interview is not None,
            open_trial=_trial(each.open_trial) if each.open_trial else None,
            logs_lacking=lacking.get(each.member.pk, 0),
            waits_on_you=each.member != reviewer
            and (each.stage in in_review or bool(lacking.get(each.member.pk))),
        )
        for each in standings
    ]


def _trial(trial: Trial) -> TrialSummary:
    submitted = [each.annotation.submission_id is not None for each in trial.logs.all()]
    return TrialSummary(
        id=trial.pk,
        logs=len(submitted),
        submitted=sum(submitted),
        result=trial.result or None,
        reviewer=trial.reviewer.name if trial.reviewer else None,
        created_at=trial.created_at,
    )


def _interview(reviewer: Member, interview: Interview) -> InterviewReview:
    entries = list(interview.entries.select_related("author").order_by("pk"))
    answers = {each.number: each.text for each in entries if each.author_id == interview.member_id}
    questions = (
        AskedQuestion(
            number=number,
            question=question["text"],
            hint=question["hint"],
            answer=answers[number] if interview.submitted_at else None,
            notes=tuple(
                ReviewerNotes(
                    author=each.author.name,
                    own=each.author == reviewer,
                    text=each.text,
                    revision=each.revision,
                )
                for each in entries
                if each.number == number and each.author_id != interview.member_id
            ),
        )
        for number, question in enumerate(interview.questions, start=1)
    )
    return InterviewReview(
        questions=tuple(questions),
        submitted_at=interview.submitted_at,
        score=interview.score,
        note=interview.feedback,
        result=interview.result or None,
        reviewer=interview.reviewer.name if interview.reviewer else None,
        decided_at=interview.decided_at,
    )
