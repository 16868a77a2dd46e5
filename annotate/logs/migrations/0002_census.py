import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("logs", "0001_first"), ("projects", "0001_first")]

    operations = [
        migrations.CreateModel(
            name="Share",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("split", models.CharField(blank=True, max_length=200)),
                ("retired", models.BooleanField()),
                ("synthetic", models.BooleanField()),
                ("submitted", models.PositiveIntegerField()),
                ("extra_opinions", models.PositiveSmallIntegerField()),
                ("logs", models.BigIntegerField()),
                ("label_versions", models.BigIntegerField()),
                (
                    "moves",
                    models.PositiveBigIntegerField(
                        help_text="Rises when logs come, go or are retired."
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.AddIndex("log", models.Index(fields=["project", "id"], name="logs_in_order")),
        migrations.AddIndex(
            "log", models.Index(fields=["project", "split", "id"], name="logs_of_a_split")
        ),
        migrations.AddIndex(
            "log",
            models.Index(fields=["project", "retired", "submitted", "id"], name="logs_by_state"),
        ),
        migrations.AddIndex(
            "log",
            models.Index(
                fields=["project", "-priority", "-submitted", "id"],
                condition=models.Q(extra_opinions__gt=0),
                name="logs_with_extra_opinions",
            ),
        ),
        migrations.AddIndex(
            "log",
            models.Index(
                fields=["project", "split"],
                condition=models.Q(details__contains='"references":[{'),
                name="logs_with_references",
            ),
        ),
    ]
