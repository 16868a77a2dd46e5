"""Putting a backup's files in place, so that they can be taken away again."""

import os
from contextlib import ExitStack
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from annotate import durable
from annotate.backups import archive, files
from annotate.backups.archive import FILES, Archive
from annotate.backups.rows import Warn
from annotate.logs import filing
from annotate.refusals import Refusal


def files_to_place(backup: Archive, *, take_over: bool) -> list[str]:
    """Some may be there: a move to PostgreSQL can keep its files, and a restore can be killed."""
    wanted = backup.manifest.files
    for name in files.stored():
        if name not in wanted or not _begins(backup, name):
            raise Refusal(
                f"This installation is not empty: its stored file {name!r} is not one of the "
                "backup's. Move its files away, or restore into another folder or bucket."
            )
        if not take_over:
            raise Refusal(
                "The backup's files are here already, so another installation may be using them, "
                "and each would delete the other's. Restore into another home folder or bucket. "
                "If nothing else will use them again, add --take-over-files."
            )
        if default_storage.size(name) == backup.size_of(FILES + name):
            del wanted[name]
    return list(wanted)


def _begins(backup: Archive, name: str) -> bool:
    """Whether the stored file is the backup's, or the start of it."""
    with default_storage.open(name) as stream, backup.open(FILES + name) as member:
        return all(member.read(len(chunk)) == chunk for chunk in archive.chunks(stream))


def place_files(backup: Archive, names: list[str], undo: ExitStack) -> None:
    for name in names:
        default_storage.delete(name)
        undo.callback(default_storage.delete, name)
        with backup.open(FILES + name) as member:
            content = File(member)
            content.size = backup.size_of(FILES + name)
            saved = default_storage.save(name, content)
        if saved != name:
            undo.callback(default_storage.delete, saved)
            raise Refusal(f"The file {name} could not be stored under its name.")
        filing.sync(name)


def place_secret_key(backup: Archive, undo: ExitStack, warn: Warn) -> None:
    if archive.SECRET_KEY not in backup.manifest.checksums:
        if not os.environ.get("RASHOMON_SECRET_KEY"):
            warn("The backup has no secret key. Set RASHOMON_SECRET_KEY to keep people signed in.")
        return
    path = settings.HOME / archive.SECRET_KEY
    if path.exists():
        undo.callback(path.write_bytes, path.read_bytes())
    else:
        undo.callback(path.unlink, missing_ok=True)
    _write(backup, archive.SECRET_KEY, path)
    if os.environ.get("RASHOMON_SECRET_KEY", "").strip() not in ("", path.read_text().strip()):
        warn("RASHOMON_SECRET_KEY is not the backup's key, so everyone must sign in again.")


def place_replies(backup: Archive, path: Path, undo: ExitStack, warn: Warn) -> None:
    if archive.REPLIES not in backup.manifest.checksums:
        return
    if path.exists():  # those replies were paid for too
        stamp = f"{backup.manifest.made_at:%Y%m%d-%H%M%S}"
        taken, path = path, path.with_stem(f"{path.stem}-{stamp}")
        warn(f"{taken} is kept. The backup's stored replies are in {path}.")
        if path.exists():
            return
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    undo.callback(path.unlink, missing_ok=True)
    _write(backup, archive.REPLIES, path)


def _write(backup: Archive, name: str, path: Path) -> None:
    with backup.open(name) as member:
        durable.replace(path, member)
