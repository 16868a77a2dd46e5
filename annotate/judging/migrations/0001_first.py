import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("logs", "0001_first"),
        ("runs", "0001_first"),
    ]

    operations = [
        migrations.CreateModel(
            name="Judging",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="judging",
                        serialize=False,
                        to="runs.run",
                    ),
                ),
                ("judge", models.TextField()),
                (
                    "round",
                    models.PositiveIntegerField(default=0, help_text="Rises with each start."),
                ),
                ("turn", models.PositiveIntegerField(default=0, help_text="Rises with each job.")),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("done", "Done"),
                            ("cancelled", "Cancelled"),
                            ("over_budget", "Over Budget"),
                        ],
                        max_length=12,
                    ),
                ),
                ("budget_tokens", models.PositiveBigIntegerField(help_text="For this round.")),
                ("spent", models.PositiveBigIntegerField(default=0)),
                ("done", models.PositiveIntegerField(default=0)),
                (
                    "total",
                    models.PositiveIntegerField(
                        help_text="Null until the steps are counted.", null=True
                    ),
                ),
                ("setbacks", models.JSONField(default=dict, help_text="The judge's `Setbacks`.")),
                (
                    "second_pass",
                    models.BooleanField(default=False, help_text="For the logs that were put off."),
                ),
                (
                    "past_log",
                    models.PositiveBigIntegerField(default=0, help_text="Logs up to it are done."),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("step", models.PositiveIntegerField()),
                ("judge", models.TextField()),
                (
                    "inputs",
                    models.CharField(
                        help_text="A hash of the case, judge and prompt.", max_length=64
                    ),
                ),
                ("failed", models.BooleanField()),
                ("content", models.TextField(help_text="As JSON.")),
                (
                    "log",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="verdicts",
                        to="logs.log",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="verdicts",
                        to="runs.run",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("run", "inputs"), name="one_verdict")
                ],
            },
        ),
    ]
