from collections import defaultdict
from typing import Any

from django.db import migrations, models


def pack(apps: Any, schema_editor: Any) -> None:
    for snapshot in apps.get_model("agreement", "Snapshot").objects.only("log_ids").iterator():
        blocks: defaultdict[int, int] = defaultdict(int)
        for log_id in snapshot.log_ids:
            blocks[log_id // 1024] |= 1 << log_id % 1024
        snapshot.log_ids = {str(block): f"{bits:x}" for block, bits in blocks.items()}
        snapshot.save(update_fields=["log_ids"])


class Migration(migrations.Migration):
    dependencies = [("agreement", "0001_first")]

    operations = [
        migrations.AlterField(
            "snapshot",
            "log_ids",
            models.JSONField(default=dict, help_text="The logs that it rests on, packed."),
        ),
        migrations.RunPython(pack),
    ]
