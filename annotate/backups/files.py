"""The stored files, and which of them the rows of a snapshot name."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import orjson
from django.core.files.storage import default_storage
from django.db.backends.base.base import BaseDatabaseWrapper

from annotate.backups import archive, rows
from annotate.backups.archive import FILES, Writer


class Named(NamedTuple):
    name: str
    sha256: str = ""
    """If its row has one."""
    lasting: bool = True
    """False if its row is meant to outlive it."""


def stored(folder: str = "") -> Iterator[str]:
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in sorted(names) if name)
    for each in sorted(folders):
        yield from stored(f"{folder}{each}/")


def named(database: BaseDatabaseWrapper) -> set[Named]:
    """It runs before migrations too, so it may rely on no column that a later one adds."""
    present = database.introspection.table_names()

    def read(table: str, *columns: str) -> list[tuple[str, ...]]:
        if table not in present:
            return []
        with closing(rows.select(database, table, columns)) as found:
            return [tuple(row) for row in found if row[0]]

    found = {Named(name) for (name,) in read("releases_export", "file")}
    found |= {Named(path, sha) for path, sha in read("releases_releasefile", "path", "sha256")}
    for files, masked in read("logs_import", "files", "mask_credentials"):
        found |= {Named(file["path"], lasting=not masked) for file in orjson.loads(files)}
    for (files,) in read("runs_intake", "files"):
        found |= {Named(file["path"]) for file in orjson.loads(files)}
    return found


def copy(name: str, writer: Writer) -> None:
    """Unless it has gone."""
    writer.forget(FILES + name)
    try:
        with default_storage.open(name) as stream:
            writer.add(FILES + name, archive.chunks(stream))
    except Exception as error:
        writer.forget(FILES + name)
        # S3 has errors of its own for a file that goes midway.
        if not isinstance(error, FileNotFoundError) and default_storage.exists(name):
            raise


def is_copied(file: Named, writer: Writer) -> bool:
    checksum = writer.checksums.get(FILES + file.name)
    return checksum is not None and file.sha256 in ("", checksum)
