import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("gold", "0001_initial"),
        ("jobs", "0001_initial"),
        ("logs", "0002_initial"),
        ("projects", "0001_initial"),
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
        migrations.AddField(
            model_name="export",
            name="job",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="jobs.job",
            ),
        ),
        migrations.AddField(
            model_name="export",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="exports",
                to="projects.member",
            ),
        ),
        migrations.AddField(
            model_name="mergedtext",
            name="log",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="merges",
                to="logs.log",
            ),
        ),
        migrations.AddConstraint(
            model_name="mergedtext",
            constraint=models.UniqueConstraint(
                fields=("log", "sources", "fingerprint"), name="one_merge"
            ),
        ),
    ]
