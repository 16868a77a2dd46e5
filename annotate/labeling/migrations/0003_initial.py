import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("labeling", "0002_initial"),
        ("logs", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="annotation",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="annotations",
                to="projects.member",
            ),
        ),
        migrations.AddField(
            model_name="exposure",
            name="log",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="exposures", to="logs.log"
            ),
        ),
        migrations.AddField(
            model_name="exposure",
            name="member",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="exposures",
                to="projects.member",
            ),
        ),
        migrations.AddField(
            model_name="mark",
            name="annotation",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="marks",
                to="labeling.annotation",
            ),
        ),
        migrations.AddField(
            model_name="return",
            name="reviewer",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="projects.member"
            ),
        ),
        migrations.AddField(
            model_name="submission",
            name="annotation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="history",
                to="labeling.annotation",
            ),
        ),
        migrations.AddField(
            model_name="return",
            name="submission",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="returns",
                to="labeling.submission",
            ),
        ),
        migrations.AddField(
            model_name="annotation",
            name="submission",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="labeling.submission",
            ),
        ),
        migrations.AddField(
            model_name="workday",
            name="annotation",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="days",
                to="labeling.annotation",
            ),
        ),
        migrations.AddConstraint(
            model_name="exposure",
            constraint=models.UniqueConstraint(fields=("member", "log"), name="one_exposure"),
        ),
        migrations.AddConstraint(
            model_name="mark",
            constraint=models.UniqueConstraint(fields=("annotation", "step"), name="one_mark"),
        ),
        migrations.AddIndex(
            model_name="annotation",
            index=models.Index(
                condition=models.Q(("claimed_until__isnull", False)),
                fields=["claimed_until"],
                name="claims",
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(fields=("log", "member"), name="one_reading_each"),
        ),
        migrations.AddConstraint(
            model_name="workday",
            constraint=models.UniqueConstraint(fields=("annotation", "day"), name="one_work_day"),
        ),
    ]
