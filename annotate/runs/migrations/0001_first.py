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
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "split",
                    models.CharField(blank=True, help_text="Empty for all logs.", max_length=200),
                ),
                (
                    "against",
                    models.CharField(help_text="The key of a `bases.Basis`.", max_length=60),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[("brought", "Brought"), ("made", "Made"), ("pooled", "Pooled")],
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("working", "Working"),
                            ("checked", "Waiting to be accepted"),
                            ("stopped", "Stopped"),
                            ("failed", "Failed"),
                            ("ready", "Ready"),
                        ],
                        default="working",
                        max_length=10,
                    ),
                ),
                ("trouble", models.TextField(blank=True, help_text="Why it stopped or failed.")),
                (
                    "version",
                    models.PositiveIntegerField(
                        default=0, help_text="Rises whenever its state changes."
                    ),
                ),
                ("method", models.CharField(blank=True, max_length=200)),
                ("model", models.TextField(blank=True, help_text="Several are joined by commas.")),
                ("settings", models.JSONField(default=dict)),
                ("prompt_version", models.CharField(blank=True, max_length=200)),
                ("saw_expected_answer", models.BooleanField(null=True)),
                (
                    "invented",
                    models.BooleanField(
                        default=False, help_text="A sample, and no model's result."
                    ),
                ),
                (
                    "trained",
                    models.BooleanField(default=False, help_text="Its method learned from labels."),
                ),
                (
                    "limited",
                    models.BooleanField(
                        default=False, help_text="A diagnosis of chosen logs, which gets no score."
                    ),
                ),
                (
                    "mismatched",
                    models.BooleanField(default=False, help_text="Most of its logs are unknown."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "creator",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="projects.member",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("kind", models.CharField(max_length=30)),
                ("arguments", models.JSONField()),
                (
                    "wanted",
                    models.CharField(
                        help_text="A digest of the inputs when last asked.", max_length=64
                    ),
                ),
                ("made_from", models.CharField(blank=True, max_length=64)),
                ("content", models.TextField(blank=True)),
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
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sample",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("failure", models.CharField(blank=True, max_length=200)),
                (
                    "prediction",
                    models.TextField(help_text="As JSON, without the log and the number."),
                ),
                (
                    "log",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="samples",
                        to="logs.log",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="samples",
                        to="runs.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Intake",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="intake",
                        serialize=False,
                        to="runs.run",
                    ),
                ),
                (
                    "files",
                    models.JSONField(
                        default=list, help_text="The name, size and stored path of each."
                    ),
                ),
                (
                    "sources",
                    models.JSONField(
                        default=list, help_text="The runs that its samples came from."
                    ),
                ),
                (
                    "ask_first",
                    models.BooleanField(
                        default=False, help_text="Gaps wait for someone to accept."
                    ),
                ),
                ("check_found", models.JSONField(null=True)),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_run_a_name"),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(fields=("project", "key"), name="one_report"),
        ),
        migrations.AddConstraint(
            model_name="sample",
            constraint=models.UniqueConstraint(fields=("run", "log", "number"), name="one_sample"),
        ),
    ]
