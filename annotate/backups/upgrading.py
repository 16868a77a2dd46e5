"""The backups that an embedded installation makes of itself before it migrates."""

import hashlib
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from annotate.backups import saving, schema
from annotate.backups.rows import Warn
from annotate.refusals import Refusal

_KEPT = 3
_PREFIX = "before-migration-"


def back_up_first(*, replies: Path, warn: Warn) -> Path:
    """Hold the migration lock."""
    folder = settings.HOME / "backups"
    state = hashlib.sha256(repr(sorted(schema.applied(connection))).encode()).hexdigest()[:8]
    path = folder / f"{_PREFIX}{timezone.now():%Y%m%d-%H%M%S-%f}-{state}.zip"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        saving.back_up(path, replies=replies, warn=warn)
    except (Refusal, OSError, Error) as error:
        raise Refusal(
            f"The database needs migrating, but the backup that comes first failed: {error} "
            "Nothing was changed. Mend that and start again."
        ) from None
    # One for each state, or a migration that keeps failing would push out the backup before it.
    earlier = sorted(set(folder.glob(f"{_PREFIX}*.zip")) - {path}, reverse=True)
    kept = [each for each in earlier if not each.stem.endswith(state)][: _KEPT - 1]
    for each in set(earlier) - set(kept):
        each.unlink()
    return path
