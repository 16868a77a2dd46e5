import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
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
                ("submitted", models.PositiveIntegerField(default=0)),
                ("label_version", models.PositiveIntegerField(default=0)),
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
            ],
        ),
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
    ]
