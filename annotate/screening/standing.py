"""Where someone stands in screening. It is worked out when read, so it cannot be stale."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Prefetch, QuerySet, TextChoices

from annotate.labeling.models import Annotation
from annotate.projects.models import Member
from annotate.screening.models import Interview, Result, Round, Trial, TrialLog, Waiver


class Stage(TextChoices):
    INTERVIEW = "interview", "Interview"
    INTERVIEW_REVIEW = "interview_review", "Interview to review"
    TRIAL = "trial", "Trial"
    TRIAL_REVIEW = "trial_review", "Trial to review"
    SCREENED = "screened", "Screened"
    REJECTED = "rejected", "Rejected"
    SUSPENDED = "suspended", "Suspended"


@dataclass(frozen=True)
class Standing:
    member: Member
    interview: Interview | None
    trials: Sequence[Trial]
    waivers: dict[str, Waiver]

    @property
    def begun(self) -> bool:
        return bool(self.interview or self.trials or self.waivers)

    def latest(self, round: Round) -> Interview | Trial | None:
        if round == Round.INTERVIEW:
            return self.interview
        return self.trials[-1] if self.trials else None

    def cleared(self, round: Round) -> bool:
        latest = self.latest(round)
        return round in self.waivers or bool(latest and latest.result == Result.PASSED)

    @property
    def rounds_left(self) -> list[Round]:
        return [] if self.member.screened else [each for each in Round if not self.cleared(each)]

    @property
    def round(self) -> Round | None:
        """The one that they are in, or were rejected in."""
        return next(iter(self.rounds_left), None)

    @property
    def rejection(self) -> Interview | Trial | None:
        latest = self.latest(self.round) if self.round else None
        return latest if latest and latest.result == Result.REJECTED else None

    @property
    def open_trial(self) -> Trial | None:
        undecided = self.round == Round.TRIAL and self.trials and not self.trials[-1].result
        return self.trials[-1] if undecided else None

    @property
    def next_draft(self) -> Annotation | None:
        logs = self.open_trial.logs.all() if self.open_trial else ()
        return next((each.annotation for each in logs if each.annotation.editable), None)

    @property
    def stage(self) -> Stage:
        if self.member.suspended:
            return Stage.SUSPENDED
        if self.round is None:
            return Stage.SCREENED
        if self.rejection:
            return Stage.REJECTED
        if self.round == Round.INTERVIEW:
            submitted = self.interview and self.interview.submitted_at
            return Stage.INTERVIEW_REVIEW if submitted else Stage.INTERVIEW
        return Stage.TRIAL_REVIEW if self.open_trial and not self.next_draft else Stage.TRIAL

    @property
    def since(self) -> datetime:
        """When their screening last moved."""
        times: list[datetime | None] = [each.created_at for each in self.waivers.values()]
        if interview := self.interview:
            times += [interview.created_at, interview.submitted_at, interview.decided_at]
        for trial in self.trials:
            work = (each.annotation.submission for each in trial.logs.all())
            times += [trial.created_at, trial.decided_at, *(s.created_at for s in work if s)]
        return max(filter(None, times), default=self.member.joined_at)


def standing_of(member: Member) -> Standing:
    return standings_of([member])[0]


def standings_of(members: Sequence[Member]) -> list[Standing]:
    begun = Interview.objects.filter(member__in=members).select_related("reviewer")
    interviews = {each.member_id: each for each in begun}
    trials = defaultdict(list)
    for trial in trials_with_logs().filter(member__in=members):
        trials[trial.member_id].append(trial)
    waivers: defaultdict[int, dict[str, Waiver]] = defaultdict(dict)
    for waiver in Waiver.objects.filter(member__in=members).select_related("admin"):
        waivers[waiver.member_id][waiver.round] = waiver
    return [Standing(m, interviews.get(m.pk), trials[m.pk], waivers[m.pk]) for m in members]


def trials_with_logs() -> QuerySet[Trial]:
    logs = TrialLog.objects.select_related("annotation__submission", "annotation__log").defer(
        "annotation__log__task", "annotation__log__details"
    )
    trials = Trial.objects.select_related("member__project", "reviewer")
    return trials.prefetch_related(Prefetch("logs", logs))
