from django.db import models

from annotate.jobs.models import Job
from annotate.logs.models import Log
from annotate.runs.models import Run

LARGEST_BUDGET = 10**12


class Stop(models.TextChoices):
    CANCELLED = "cancelled"
    BUDGET = "budget"
    ERROR = "error"


class Launch(models.Model):
    """The plan and the spending of a run that is made here. Change it under its run's lock."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="launch")
    model_names = models.JSONField(help_text="They take a log's samples in turn.")
    planned = models.PositiveIntegerField(help_text="Samples, over all logs.")
    only = models.JSONField(default=list, help_text="The row numbers of its chosen logs.")
    estimate = models.JSONField()
    budget_tokens = models.PositiveBigIntegerField(null=True, help_text="Null with no model.")
    budget_calls = models.PositiveBigIntegerField(null=True)
    stop = models.CharField(max_length=10, choices=Stop, blank=True, help_text="While stopped.")
    only_retries = models.BooleanField(default=False)
    setbacks = models.JSONField(default=dict, help_text="Each model's `Setbacks`.")

    # Each rises in the transaction that stores a reply, so that no call has to add them all up.
    calls = models.PositiveBigIntegerField(default=0)
    input_tokens = models.PositiveBigIntegerField(default=0)
    output_tokens = models.PositiveBigIntegerField(default=0)
    guessed_tokens = models.PositiveBigIntegerField(
        default=0, help_text="Our own count, for the replies whose server gave none."
    )
    lost_calls = models.PositiveIntegerField(
        default=0, help_text="Under way when their worker died, so perhaps billed."
    )

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens + self.guessed_tokens


class Training(models.Model):
    """What a run learned. It can tell the gold of its logs, so it goes through `blindness`."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="training")
    logs = models.JSONField(help_text="The row numbers of those that it read.")
    weights = models.BinaryField()


class Shift(models.Model):
    """One job's spell of work on a run, one sample at a time."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="shifts")
    job = models.OneToOneField(Job, models.CASCADE, null=True, related_name="+")
    reserved = models.PositiveIntegerField(
        null=True, help_text="The most tokens that its call can take; 0 once it has the reply."
    )


class Try(models.Model):
    """A sample that is still to be made."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="tries", db_index=False)
    log = models.ForeignKey(Log, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField(default=0)
    more = models.PositiveIntegerField(
        default=0, help_text="The log's later samples, not yet rows."
    )
    again = models.BooleanField(default=False, help_text="It is to replace a failed sample.")
    setbacks = models.PositiveIntegerField(default=0, help_text="How often it stopped the run.")
    held = models.TextField(blank=True, help_text="Its failed sample, should its log be at fault.")
    shift = models.ForeignKey(Shift, models.SET_NULL, null=True, related_name="tries")

    class Meta:
        indexes = [models.Index(fields=["run", "setbacks", "log", "number"])]
        constraints = [models.UniqueConstraint(fields=["run", "log", "number"], name="one_try")]


class Reply(models.Model):
    """What one call brought. Its text is a prediction, so people get it through `blindness`."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="replies", db_index=False)
    log = models.ForeignKey(Log, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()
    key = models.CharField(max_length=64)
    failure = models.CharField(max_length=20, blank=True)
    call = models.TextField(help_text="As JSON.")
    superseded = models.BooleanField(default=False, help_text="Paid for, but asked anew.")

    class Meta:
        indexes = [models.Index(fields=["run", "log", "number"])]


class Pace(models.Model):
    model = models.TextField(primary_key=True)
    last_call = models.DateTimeField(null=True)
