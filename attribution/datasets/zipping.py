"""A folder as one download."""

import shutil
import stat
import zipfile
from pathlib import Path

_UNIX = 3


def write_zip(folder: Path, target: Path) -> None:
    """The folder's files at the top of a zip. Only their names and contents decide its bytes."""
    names = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
    with zipfile.ZipFile(target, "w") as archive:
        for name in sorted(names):
            member = zipfile.ZipInfo(name)  # dated 1980
            member.compress_type = zipfile.ZIP_DEFLATED
            member.create_system = _UNIX
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            member.file_size = (folder / name).stat().st_size  # tells zipfile when to use ZIP64
            with (folder / name).open("rb") as source, archive.open(member, "w") as packed:
                shutil.copyfileobj(source, packed)
