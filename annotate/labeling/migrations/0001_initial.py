import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Annotation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("submitted", "Submitted"),
                            ("revising", "Revising"),
                            ("skipped", "Skipped"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                (
                    "locked",
                    models.BooleanField(default=False, help_text="Its author is no longer blind."),
                ),
                (
                    "claimed_until",
                    models.DateTimeField(help_text="A draft holds a slot until then.", null=True),
                ),
                (
                    "claim_epoch",
                    models.PositiveIntegerField(default=0, help_text="Its author's, at the claim."),
                ),
                (
                    "released",
                    models.BooleanField(default=False, help_text="An admin took its slot away."),
                ),
                (
                    "trial",
                    models.BooleanField(
                        default=False, help_text="For screening: no slot, and no vote."
                    ),
                ),
                (
                    "guidelines_version",
                    models.PositiveIntegerField(default=0, help_text="When it was begun."),
                ),
                ("skip_reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "read",
                    models.JSONField(
                        default=list, help_text="The steps that its author has looked at."
                    ),
                ),
                (
                    "position",
                    models.PositiveIntegerField(default=0, help_text="The step that they were at."),
                ),
                ("active_seconds", models.FloatField(default=0)),
                ("timed_until", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Exposure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("step", models.PositiveIntegerField()),
                ("failure", models.BooleanField(default=False)),
                ("reason", models.TextField(blank=True)),
                ("ideal_action", models.TextField(blank=True)),
                ("category", models.CharField(blank=True, max_length=200)),
                ("quote", models.TextField(blank=True)),
                ("decisive", models.BooleanField(default=False)),
                ("revision", models.PositiveIntegerField(default=0)),
                (
                    "writers",
                    models.JSONField(
                        default=dict, help_text="The last revision that each tab made."
                    ),
                ),
            ],
            options={
                "ordering": ["step"],
            },
        ),
        migrations.CreateModel(
            name="Return",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("comment", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("marks", models.JSONField()),
                ("imported", models.BooleanField(default=False)),
                (
                    "requested",
                    models.BooleanField(
                        default=False, help_text="A reviewer asked for this revision."
                    ),
                ),
                (
                    "guidelines_version",
                    models.PositiveIntegerField(help_text="None if imported.", null=True),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="WorkDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("seconds", models.FloatField(default=0)),
            ],
        ),
    ]
