import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("logs", "0001_first"),
        ("projects", "0001_first"),
    ]

    operations = [
        migrations.CreateModel(
            name="ReviewTally",
            fields=[
                (
                    "log",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="review_tally",
                        serialize=False,
                        to="logs.log",
                    ),
                ),
                ("label_version", models.PositiveIntegerField()),
                ("steps", models.PositiveIntegerField()),
                (
                    "disputed",
                    models.PositiveIntegerField(
                        help_text="Marked by some of its readers, but not all."
                    ),
                ),
                ("approved", models.PositiveIntegerField()),
                ("unreviewed", models.PositiveIntegerField()),
                ("stale", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("step", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "log",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comments",
                        to="logs.log",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="projects.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "sources",
                    models.CharField(help_text="A hash of the step and the texts.", max_length=64),
                ),
                ("reason", models.TextField()),
                ("ideal_action", models.TextField()),
                ("merge", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("step", models.PositiveIntegerField()),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("approved", "Approved"),
                            ("unapproved", "Unapproved"),
                            ("edited", "Edited"),
                            ("chose", "Chose"),
                            ("imported", "Imported"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "perspectives",
                    models.JSONField(
                        help_text="Null if they came stale in a gold file.", null=True
                    ),
                ),
                ("approved", models.BooleanField()),
                ("chosen", models.BooleanField(help_text="The texts stand even without approval.")),
                (
                    "log",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="logs.log",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="projects.member",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="MergeRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cancelled", models.BooleanField(default=False)),
                (
                    "at_log",
                    models.PositiveBigIntegerField(
                        help_text="The log that it is merging.", null=True
                    ),
                ),
                (
                    "total",
                    models.PositiveIntegerField(
                        help_text="Null until the steps are counted.", null=True
                    ),
                ),
                ("merged", models.PositiveIntegerField(default=0)),
                ("verbatim", models.PositiveIntegerField(default=0)),
                ("calls", models.PositiveIntegerField(default=0)),
                ("input_tokens", models.PositiveBigIntegerField(default=0)),
                ("output_tokens", models.PositiveBigIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="merge_runs",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Remerge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("step", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                (
                    "log",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="remerges",
                        to="logs.log",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="MergedText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "sources",
                    models.CharField(help_text="A hash of the step and the texts.", max_length=64),
                ),
                ("reason", models.TextField()),
                ("ideal_action", models.TextField()),
                ("merge", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "fingerprint",
                    models.CharField(
                        blank=True,
                        help_text="With model and prompt. Empty if no reply came.",
                        max_length=64,
                    ),
                ),
                (
                    "attempt",
                    models.PositiveBigIntegerField(
                        default=0, help_text="The Remerge that asked, if any."
                    ),
                ),
                ("calls", models.PositiveSmallIntegerField(default=0)),
                ("input_tokens", models.PositiveIntegerField(default=0)),
                ("output_tokens", models.PositiveIntegerField(default=0)),
                (
                    "log",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="merges",
                        to="logs.log",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("log", "sources", "fingerprint", "attempt"), name="one_merge"
                    )
                ],
            },
        ),
    ]
