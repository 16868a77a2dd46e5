import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("logs", "0001_first"),
    ]

    operations = [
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
