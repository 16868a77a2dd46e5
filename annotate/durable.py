"""Files that must outlast a power cut, as the rows that name them do."""

import os
import shutil
from pathlib import Path
from typing import IO


def sync(path: Path) -> None:
    """A file or a folder."""
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def replace(path: Path, content: IO[bytes], mode: int = 0o600) -> None:
    """A reader finds the old file or the whole new one."""
    draft = path.with_name(f"{path.name}.new")
    try:
        draft.touch(mode=0o600)
        with draft.open("wb") as stream:
            shutil.copyfileobj(content, stream)
        draft.chmod(mode)
        sync(draft)
        draft.replace(path)
        sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)
