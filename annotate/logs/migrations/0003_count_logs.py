from typing import Any

from django.db import migrations, models

_KIND = ("project_id", "split", "retired", "synthetic", "submitted", "extra_opinions")


def count_logs(apps: Any, schema_editor: Any) -> None:
    log, share = apps.get_model("logs", "Log"), apps.get_model("logs", "Share")
    kinds = log.objects.values(*_KIND).annotate(
        logs=models.Count("pk"), label_versions=models.Sum("label_version")
    )
    share.objects.all().delete()
    share.objects.bulk_create(share(**kind, moves=0) for kind in kinds)


class Migration(migrations.Migration):
    dependencies = [("logs", "0002_census")]

    operations = [migrations.RunPython(count_logs, migrations.RunPython.noop)]
