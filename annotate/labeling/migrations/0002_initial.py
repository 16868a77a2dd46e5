import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("labeling", "0001_initial"),
        ("logs", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="annotation",
            name="log",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="annotations",
                to="logs.log",
            ),
        ),
    ]
