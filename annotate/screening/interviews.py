"""Round one: written answers or notes of a conversation, then a reviewer's decision."""

from django.db import transaction
from django.utils import timezone

from annotate.projects import members
from annotate.projects.access import require_active
from annotate.projects.models import Member
from annotate.refusals import Conflict, Invalid, NotFound
from annotate.screening.deciding import (
    conclude,
    deciding,
    record,
    require_in,
    require_undecided,
)
from annotate.screening.models import Entry, Interview, Result, Round
from annotate.screening.queries import plan_of, require_may_review
from annotate.screening.standing import standing_of


def begin(by: Member, candidate: Member) -> None:
    """The candidate or a reviewer begins it, and from then on its questions stay as they are."""
    if by != candidate:
        require_may_review(by, candidate)
    with members.changing(candidate) as candidate:
        if by == candidate:
            require_active(candidate)
        standing = standing_of(candidate)
        require_in(standing, Round.INTERVIEW)
        if standing.interview is None:
            questions = [each.model_dump() for each in plan_of(by.project).as_questions()]
            Interview.objects.create(member=candidate, questions=questions)


def write(
    author: Member, candidate: Member, number: int, text: str, revision: int | None = None
) -> Entry:
    """An answer, or a reviewer's own notes. `revision` is the one that the text was made from.

    Whatever keeps the answers from being submitted, what is typed into them is still saved.
    """
    if author != candidate:
        require_may_review(author, candidate)
    with transaction.atomic():
        interview = _locked(candidate)
        if not 1 <= number <= len(interview.questions):
            raise NotFound(f"This interview has questions 1 to {len(interview.questions)}.")
        place = {"interview": interview, "number": number, "author": author}
        entry = Entry.objects.filter(**place).first() or Entry(**place)
        if entry.text == text:
            return entry  # a retry of a save whose reply was lost
        if author == candidate and interview.submitted_at:
            raise Conflict("Your answers are submitted, and cannot change.", code="submitted")
        if revision is not None and revision != entry.revision:
            raise Conflict(
                "This has been saved since, and the newer text stays.",
                code="stale",
                text=entry.text,
                revision=entry.revision,
            )
        entry.text, entry.revision = text, entry.revision + 1
        entry.save()
    return entry


def submit(candidate: Member) -> None:
    """Hand the answers to the reviewers. Submitting twice is submitting once."""
    with members.changing(candidate) as candidate:
        require_active(candidate)
        interview = _locked(candidate)
        if interview.submitted_at:
            return
        require_in(standing_of(candidate), Round.INTERVIEW)
        answers = interview.entries.filter(author=candidate)
        answered = {answer.number for answer in answers if answer.text.strip()}
        if missing := [n for n in range(1, len(interview.questions) + 1) if n not in answered]:
            raise Conflict(
                "Answer every question, if only to say that you do not know. "
                f"Still empty: {', '.join(map(str, missing))}.",
                code="incomplete",
                missing=missing,
            )
        interview.submitted_at = timezone.now()
        interview.save()


def decide(
    by: Member, candidate: Member, result: Result, score: int | None = None, note: str = ""
) -> None:
    """Someone who never answered can be rejected without a score."""
    with deciding(by, candidate) as standing:
        interview = _locked(candidate)
        stored = (interview.reviewer_id, interview.result, interview.score, interview.feedback)
        if stored == (by.pk, result, score, note):
            return  # a double click
        require_undecided(interview)
        require_in(standing, Round.INTERVIEW)
        if score is None and (result == Result.PASSED or interview.submitted_at):
            raise Invalid("score", "Give a score from 1 to 5.")
        if result == Result.REJECTED and not note.strip():
            raise Invalid("note", "Tell the candidate why.")
        interview.score, interview.feedback = score, note
        conclude(interview, by, result)
        record(by, f"{result.label} {candidate.name} in round one.")


def _locked(candidate: Member) -> Interview:
    if found := Interview.objects.select_for_update(no_key=True).filter(member=candidate).first():
        return found
    raise Conflict("This interview has not begun.", code="not_begun")
