from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agreement", "0002_packed_logs"),
    ]

    operations = [
        migrations.AddField(
            model_name="snapshot",
            name="left_out_annotators",
            field=models.JSONField(default=dict),
        ),
        # So that each is counted again, with the new field.
        migrations.RunSQL(
            "UPDATE agreement_snapshot SET label_versions = 0", migrations.RunSQL.noop
        ),
    ]
