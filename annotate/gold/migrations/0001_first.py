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
            name="Snapshot",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="projects.project",
                    ),
                ),
                ("agreement", models.JSONField()),
                (
                    "label_versions",
                    models.PositiveBigIntegerField(help_text="Their sum, over the logs counted."),
                ),
                ("made_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "log",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="tally",
                        serialize=False,
                        to="logs.log",
                    ),
                ),
                ("label_version", models.PositiveIntegerField()),
                (
                    "marked",
                    models.JSONField(help_text="Each annotator's pseudonym, with their steps."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("min_annotators", models.PositiveSmallIntegerField()),
                ("file", models.FileField(blank=True, upload_to="exports")),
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
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exports",
                        to="projects.member",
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
                (
                    "fingerprint",
                    models.CharField(
                        blank=True,
                        help_text="With model and prompt. Empty if no reply came.",
                        max_length=64,
                    ),
                ),
                ("reason", models.TextField()),
                ("ideal_action", models.TextField()),
                ("merge", models.JSONField()),
                ("calls", models.PositiveSmallIntegerField(default=0)),
                ("input_tokens", models.PositiveIntegerField(default=0)),
                ("output_tokens", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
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
                        fields=("log", "sources", "fingerprint"), name="one_merge"
                    )
                ],
            },
        ),
    ]
