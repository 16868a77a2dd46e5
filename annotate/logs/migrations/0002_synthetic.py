from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("logs", "0001_first")]

    operations = [
        migrations.AddField(
            model_name="log",
            name="synthetic",
            field=models.BooleanField(default=False, help_text="For screening. It stays retired."),
        ),
    ]
