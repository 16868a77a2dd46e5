from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("labeling", "0001_first")]

    operations = [
        migrations.AddIndex("annotation", models.Index(fields=["member", "id"], name="own_work")),
        migrations.AddIndex(
            "annotation", models.Index(fields=["member", "state"], name="own_work_by_state")
        ),
        migrations.AddIndex(
            "annotation",
            models.Index(fields=["member"], condition=models.Q(trial=True), name="trials"),
        ),
        migrations.AddIndex(
            "annotation",
            models.Index(
                fields=["member"],
                condition=models.Q(submission__isnull=False, trial=False),
                name="submitted_work",
            ),
        ),
        migrations.AddIndex(
            "annotation",
            models.Index(fields=["log"], condition=models.Q(state="skipped"), name="skips"),
        ),
    ]
