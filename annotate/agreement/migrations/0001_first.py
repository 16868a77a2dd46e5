import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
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
    ]
