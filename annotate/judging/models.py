from django.db import models

from annotate.jobs.models import Job, JobState
from annotate.logs.models import Log
from annotate.runs.models import Run


class Ending(models.TextChoices):
    DONE = "done"
    CANCELLED = "cancelled"
    OVER_BUDGET = "over_budget"


class Judging(models.Model):
    """The last time that a run's judging was started or resumed."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="judging")
    judge = models.TextField()
    round = models.PositiveIntegerField(default=0, help_text="Rises with each start.")
    turn = models.PositiveIntegerField(default=0, help_text="Rises with each job.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    ending = models.CharField(max_length=12, choices=Ending, blank=True)
    budget_tokens = models.PositiveBigIntegerField(help_text="For this round.")
    spent = models.PositiveBigIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(null=True, help_text="Null until the steps are counted.")
    setbacks = models.JSONField(default=dict, help_text="The judge's `Setbacks`.")
    second_pass = models.BooleanField(default=False, help_text="For the logs that were put off.")
    past_log = models.PositiveBigIntegerField(default=0, help_text="Logs up to it are done.")

    @property
    def state(self) -> str:
        """Read off the job, so that no crash can leave it running for ever."""
        if self.job and not self.job.finished:
            if self.ending == Ending.CANCELLED:
                return "cancelling"
            return "running" if self.done or self.job.state == JobState.RUNNING else "queued"
        return self.ending or "failed"

    @property
    def under_way(self) -> bool:
        return self.state in ("queued", "running", "cancelling")


class Verdict(models.Model):
    """What one judge made of one step. It counts only while its inputs are as they were."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="verdicts", db_index=False)
    log = models.ForeignKey(Log, models.CASCADE, related_name="verdicts")
    step = models.PositiveIntegerField()
    judge = models.TextField()
    inputs = models.CharField(max_length=64, help_text="A hash of the case, judge and prompt.")
    failed = models.BooleanField()
    content = models.TextField(help_text="As JSON.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "inputs"], name="one_verdict")]
