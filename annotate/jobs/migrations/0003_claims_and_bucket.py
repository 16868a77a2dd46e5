from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0002_heartbeat"),
    ]

    operations = [
        migrations.AddField(
            model_name="heartbeat",
            name="bucket",
            field=models.TextField(
                blank=True, help_text="Its name and folder, if files are in one."
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="claims",
            field=models.PositiveIntegerField(
                db_default=0,
                default=0,
                help_text="Tells runs apart. Unlike attempts, it never falls.",
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="leased_until",
            field=models.DateTimeField(help_text="By the database's clock.", null=True),
        ),
    ]
