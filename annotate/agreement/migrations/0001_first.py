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
                ("speakers", models.JSONField(help_text="The agent of each step.")),
                (
                    "marked",
                    models.JSONField(
                        help_text="Each pseudonym, with their [step, category] pairs."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(blank=True, help_text="Empty without filters.", max_length=64),
                ),
                ("filters", models.JSONField(default=dict)),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("report", models.JSONField(help_text="Null until it is first made.", null=True)),
                ("log_ids", models.JSONField(default=list, help_text="The logs that it rests on.")),
                (
                    "label_versions",
                    models.PositiveBigIntegerField(
                        default=0, help_text="Their sum, over all logs."
                    ),
                ),
                ("made_at", models.DateTimeField(null=True)),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "key"), name="one_snapshot")
                ],
            },
        ),
    ]
