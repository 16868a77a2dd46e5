import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("logs", "0001_first"),
        ("projects", "0001_first"),
    ]

    operations = [
        migrations.CreateModel(
            name="TraceOptions",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="projects.project",
                    ),
                ),
                ("mask_credentials", models.BooleanField(default=True)),
            ],
        ),
        migrations.CreateModel(
            name="SendingToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("prefix", models.CharField(help_text="How the token starts.", max_length=10)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_by", models.CharField(max_length=150)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_used_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sending_tokens",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Trace",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(help_text="The trace id.", max_length=64)),
                (
                    "title",
                    models.CharField(blank=True, help_text="Its root span's name.", max_length=200),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("gathering", "Gathering"),
                            ("waiting", "Waiting"),
                            ("logged", "Logged"),
                            ("refused", "No log"),
                        ],
                        default="gathering",
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True, help_text="Why its spans gave no log.")),
                ("span_count", models.PositiveIntegerField(default=0)),
                (
                    "dropped",
                    models.PositiveIntegerField(
                        default=0, help_text="Spans of which only ids are left."
                    ),
                ),
                ("last_span_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="traces",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RawSpan",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(help_text="The span id.", max_length=64)),
                ("parent", models.CharField(blank=True, max_length=64)),
                ("digest", models.CharField(max_length=32)),
                ("size", models.PositiveIntegerField()),
                (
                    "content",
                    models.TextField(
                        blank=True, help_text="The span as JSON, unmasked, until dropped."
                    ),
                ),
                (
                    "trace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="spans",
                        to="tracing.trace",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TraceLog",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("span_count", models.PositiveIntegerField()),
                ("warnings", models.JSONField(default=list)),
                (
                    "masked",
                    models.JSONField(default=dict, help_text="How many credentials of each kind."),
                ),
                (
                    "log",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="logs.log"
                    ),
                ),
                (
                    "trace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="tracing.trace",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddIndex(
            model_name="trace",
            index=models.Index(
                fields=["project", "-last_span_at"], name="tracing_tra_project_6c0b84_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="trace",
            constraint=models.UniqueConstraint(fields=("project", "key"), name="one_trace_an_id"),
        ),
        migrations.AddConstraint(
            model_name="rawspan",
            constraint=models.UniqueConstraint(fields=("trace", "key"), name="one_span_an_id"),
        ),
    ]
