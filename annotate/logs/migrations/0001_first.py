import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("projects", "0001_first"),
    ]

    operations = [
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("logs", "Logs"), ("labels", "Labels")], max_length=10
                    ),
                ),
                (
                    "files",
                    models.JSONField(help_text="The name, size and stored path of each file."),
                ),
                ("format", models.CharField(blank=True, max_length=50)),
                ("replace", models.BooleanField(default=False)),
                (
                    "confirmed",
                    models.BooleanField(
                        default=False, help_text="The uploader gives up blindness."
                    ),
                ),
                ("only_failed", models.BooleanField(default=False)),
                (
                    "mask_credentials",
                    models.BooleanField(default=False, help_text="The originals are not kept."),
                ),
                (
                    "previewing",
                    models.BooleanField(
                        default=False, help_text="No log is stored until it goes on."
                    ),
                ),
                ("preview", models.JSONField(null=True)),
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
                        related_name="imports",
                        to="projects.project",
                    ),
                ),
                (
                    "uploader",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="projects.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Log",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="The log's id in files and the API.", max_length=200
                    ),
                ),
                ("split", models.CharField(blank=True, max_length=200)),
                ("task", models.TextField()),
                ("details", models.TextField(help_text="The log's other fields, as JSON.")),
                ("content_hash", models.CharField(max_length=64)),
                ("step_count", models.PositiveIntegerField()),
                (
                    "priority",
                    models.SmallIntegerField(default=0, help_text="Higher is offered sooner."),
                ),
                ("extra_opinions", models.PositiveSmallIntegerField(default=0)),
                (
                    "retired",
                    models.BooleanField(
                        default=False, help_text="Neither offered nor in the gold."
                    ),
                ),
                (
                    "synthetic",
                    models.BooleanField(
                        default=False, help_text="For screening. It stays retired."
                    ),
                ),
                (
                    "approved",
                    models.BooleanField(
                        default=False, help_text="A reviewer has approved all its gold."
                    ),
                ),
                ("released", models.BooleanField(default=False, help_text="It is in a release.")),
                ("submitted", models.PositiveIntegerField(default=0)),
                ("label_version", models.PositiveIntegerField(default=0)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="logs",
                        to="projects.project",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="logs",
                        to="logs.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("agent", models.CharField(max_length=200)),
                ("content", models.TextField()),
                ("details", models.TextField(help_text="The step's other fields, as JSON.")),
                (
                    "log",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="logs.log",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="log",
            index=models.Index(
                fields=["project", "content_hash"], name="logs_log_project_6d8bc3_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="log",
            index=models.Index(
                fields=["project", "-priority", "-submitted", "id"],
                name="logs_log_project_2d2da0_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="log",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_log_an_id"),
        ),
        migrations.AddConstraint(
            model_name="step",
            constraint=models.UniqueConstraint(fields=("log", "number"), name="one_step_a_number"),
        ),
    ]
