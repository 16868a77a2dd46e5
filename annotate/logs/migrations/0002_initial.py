import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("logs", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="imports",
                to="projects.project",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="uploader",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="projects.member",
            ),
        ),
        migrations.AddField(
            model_name="log",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="logs",
                to="projects.project",
            ),
        ),
        migrations.AddField(
            model_name="log",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="logs", to="logs.import"
            ),
        ),
        migrations.AddField(
            model_name="step",
            name="log",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="steps",
                to="logs.log",
            ),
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
