from django.db import models
from django.utils import timezone


class JobState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


UNFINISHED = (JobState.QUEUED, JobState.RUNNING)


class Job(models.Model):
    kind = models.CharField(max_length=50)
    arguments = models.JSONField()
    key = models.CharField(max_length=64, help_text="The same for jobs that do the same work.")
    state = models.CharField(max_length=10, choices=JobState, default=JobState.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    claims = models.PositiveIntegerField(
        default=0, db_default=0, help_text="Tells runs apart. Unlike attempts, it never falls."
    )
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    wake_at = models.DateTimeField(help_text="When the sweeper next tells the broker about it.")
    leased_until = models.DateTimeField(null=True, help_text="By the database's clock.")
    finished_at = models.DateTimeField(null=True)
    progress = models.FloatField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["state", "wake_at"]), models.Index(fields=["key"])]
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=models.Q(state="running"), name="one_running_job_a_key"
            )
        ]

    @property
    def finished(self) -> bool:
        return self.state not in UNFINISHED


class Heartbeat(models.Model):
    """A server, worker or scheduler of a team. Times are the database's, as clocks differ."""

    id = models.UUIDField(primary_key=True)
    host = models.TextField()
    duties = models.JSONField(help_text="Its queues, and whether it schedules.")
    key_print = models.CharField(max_length=64, help_text="Tells secret keys apart.")
    bucket = models.TextField(blank=True, help_text="Its name and folder, if files are in one.")
    started_at = models.DateTimeField()
    seen_at = models.DateTimeField()
