"""Making a backup while people work."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils import timezone

from annotate.backups import archive, files, rows, schema
from annotate.backups.archive import FILES, Manifest, Table, Writer
from annotate.backups.rows import Warn
from annotate.refusals import Refusal

_SNAPSHOTS = 50


def back_up(path: Path, *, replies: Path, warn: Warn) -> Manifest:
    if path.resolve().is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
        raise Refusal(f"{path} is among the files that it would hold. Name another folder.")
    try:
        with archive.creating(path) as writer:
            with _snapshot_with_its_files(writer, warn) as (database, lacking):
                made_at, ours = timezone.now(), schema.tables(database)
                tables = {name: _add_table(database, name, writer) for name in ours}
                migrations = sorted(schema.applied(database))
                for other in {*database.introspection.table_names()} - {*ours, schema.HISTORY}:
                    warn(f"The table {other} is not Rashomon's, and is left out.")
            _add_secret_key(writer)
            _add_replies(replies, path.parent, writer, warn)
            manifest = Manifest(
                version=archive.VERSION,
                rashomon=version("rashomon"),
                made_at=made_at,
                migrations=migrations,
                tables=tables,
                checksums=writer.checksums,
                lacking=lacking,
            )
            writer.finish(manifest)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        raise Refusal(f"{path} could not be made: {cause or error}.") from None
    return manifest


@contextmanager
def _snapshot_with_its_files(
    writer: Writer, warn: Warn
) -> Iterator[tuple[BaseDatabaseWrapper, list[str]]]:
    """A snapshot, and the files that it names but the archive lacks.

    Files have no transactions. If one that a row names is not there, it may have gone since, so
    a new snapshot is taken: either the row has gone too, or the installation does lack the file.
    What has been copied is kept, so each round is shorter than the last.
    """
    lacking: set[files.Named] = set()
    for _ in range(_SNAPSHOTS):
        with rows.snapshot() as database:
            named, listed = files.named(database), set(files.stored())
            for file in sorted(named):
                if not files.is_copied(file, writer):
                    files.copy(file.name, writer)
            lacked, lacking = lacking, {file for file in named if not files.is_copied(file, writer)}
            if lacking <= lacked:
                _add_the_rest(listed, {file.name for file in named}, writer, warn)
                lost = sorted(file.name for file in lacking if file.lasting)
                for name in lost:
                    state = "damaged" if FILES + name in writer.checksums else "missing"
                    warn(f"The stored file {name} is {state}, here and so in the backup.")
                yield database, lost
                return
    raise Refusal("Files kept being deleted while they were copied. Try again in a while.")


def _add_the_rest(listed: set[str], named: set[str], writer: Writer, warn: Warn) -> None:
    for member in [name for name in writer.checksums if name.removeprefix(FILES) not in named]:
        writer.forget(member)
    for name in sorted(listed - named):
        if archive.is_safe(name):
            files.copy(name, writer)
        else:
            warn(f"The file {name!r} is not Rashomon's, and is left out.")


def _add_table(database: BaseDatabaseWrapper, name: str, writer: Writer) -> Table:
    columns = schema.columns(database, name)
    table = Table(columns=columns, rows=0, last_id=schema.last_id(database, name))

    def counted(lines: Iterator[bytes]) -> Iterator[bytes]:
        for line in lines:
            table.rows += 1
            yield line

    with closing(rows.select(database, name, columns)) as found:
        writer.add(archive.member_of(name), counted(rows.encoded(found, columns)))
    return table


def _add_secret_key(writer: Writer) -> None:
    """One that the operator sets is theirs to keep."""
    path = settings.HOME / archive.SECRET_KEY
    if path.exists() and path.read_text().strip() == settings.SECRET_KEY:
        writer.add(archive.SECRET_KEY, [path.read_bytes()])


def _add_replies(path: Path, room: Path, writer: Writer, warn: Warn) -> None:
    """Through SQLite, since `rashomon attribute` may be writing to it."""
    if not path.exists():
        return
    with tempfile.TemporaryDirectory(prefix=".backup-", dir=room) as folder:
        copy = Path(folder) / path.name
        try:
            with closing(sqlite3.connect(path, timeout=60)) as source:
                source.execute("VACUUM INTO ?", [str(copy)])
        except sqlite3.OperationalError as error:
            raise Refusal(f"{path} could not be copied: {error}.") from None
        except sqlite3.DatabaseError as error:
            warn(f"{path} is damaged ({error}), and is kept as it is.")
            copy = path
        with copy.open("rb") as stream:
            writer.add(archive.REPLIES, archive.chunks(stream))
