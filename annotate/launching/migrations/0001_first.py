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
            name="Launch",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="launch",
                        serialize=False,
                        to="runs.run",
                    ),
                ),
                ("model_names", models.JSONField(help_text="They take a log's samples in turn.")),
                ("planned", models.PositiveIntegerField(help_text="Samples, over all logs.")),
                (
                    "only",
                    models.JSONField(default=list, help_text="The row numbers of its chosen logs."),
                ),
                ("estimate", models.JSONField()),
                (
                    "budget_tokens",
                    models.PositiveBigIntegerField(help_text="Null with no model.", null=True),
                ),
                ("budget_calls", models.PositiveBigIntegerField(null=True)),
                (
                    "stop",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("cancelled", "Cancelled"),
                            ("budget", "Budget"),
                            ("error", "Error"),
                        ],
                        help_text="While stopped.",
                        max_length=10,
                    ),
                ),
                ("only_retries", models.BooleanField(default=False)),
                ("setbacks", models.JSONField(default=dict, help_text="Each model's `Setbacks`.")),
                ("calls", models.PositiveBigIntegerField(default=0)),
                ("input_tokens", models.PositiveBigIntegerField(default=0)),
                ("output_tokens", models.PositiveBigIntegerField(default=0)),
                (
                    "guessed_tokens",
                    models.PositiveBigIntegerField(
                        default=0,
                        help_text="Our own count, for the replies whose server gave none.",
                    ),
                ),
                (
                    "lost_calls",
                    models.PositiveIntegerField(
                        default=0, help_text="Under way when their worker died, so perhaps billed."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Training",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="training",
                        serialize=False,
                        to="runs.run",
                    ),
                ),
                ("logs", models.JSONField(help_text="The row numbers of those that it read.")),
                ("weights", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Pace",
            fields=[
                ("model", models.TextField(primary_key=True, serialize=False)),
                ("last_call", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Shift",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reserved",
                    models.PositiveIntegerField(
                        help_text="The most tokens that its call can take; 0 once it has the reply.",
                        null=True,
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="shifts",
                        to="runs.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reply",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("key", models.CharField(max_length=64)),
                ("failure", models.CharField(blank=True, max_length=20)),
                ("call", models.TextField(help_text="As JSON.")),
                (
                    "superseded",
                    models.BooleanField(default=False, help_text="Paid for, but asked anew."),
                ),
                (
                    "log",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="logs.log"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="replies",
                        to="runs.run",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["run", "log", "number"], name="launching_r_run_id_ef4f75_idx"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Try",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(default=0)),
                (
                    "more",
                    models.PositiveIntegerField(
                        default=0, help_text="The log's later samples, not yet rows."
                    ),
                ),
                (
                    "again",
                    models.BooleanField(
                        default=False, help_text="It is to replace a failed sample."
                    ),
                ),
                (
                    "setbacks",
                    models.PositiveIntegerField(
                        default=0, help_text="How often it stopped the run."
                    ),
                ),
                (
                    "held",
                    models.TextField(
                        blank=True, help_text="Its failed sample, should its log be at fault."
                    ),
                ),
                (
                    "log",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="logs.log"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tries",
                        to="runs.run",
                    ),
                ),
                (
                    "shift",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="tries",
                        to="launching.shift",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["run", "setbacks", "log", "number"],
                        name="launching_t_run_id_eadb1a_idx",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("run", "log", "number"), name="one_try")
                ],
            },
        ),
    ]
