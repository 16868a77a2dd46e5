"""Building a database where nobody sees it, and putting it in place in one step."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction

from annotate.backups import rows, schema
from annotate.refusals import Refusal


def require_empty() -> None:
    if schema.holds_data(connection):
        raise Refusal(
            "This installation is not empty, and a restore replaces nothing. Set RASHOMON_HOME "
            "to a new folder and, on PostgreSQL, RASHOMON_DATABASE_URL to a new database."
        )


def staged(*, afresh: bool) -> AbstractContextManager[None]:
    """What the block does to the database happens whole or not at all, migrations included.

    With `afresh` it starts with no tables.
    """
    stage: Callable[[bool], AbstractContextManager[None]]
    stage = _in_another_file if connection.vendor == "sqlite" else _in_one_transaction
    return stage(afresh)


@contextmanager
def _in_one_transaction(afresh: bool) -> Iterator[None]:
    with transaction.atomic(), connection.cursor() as cursor:
        rows.lift_time_limits(connection)
        if names := ", ".join(map(connection.ops.quote_name, schema.tables(connection))):
            cursor.execute(f"LOCK TABLE {names}")
            require_empty()
            if afresh:
                cursor.execute(f"DROP TABLE {names}, {schema.HISTORY} CASCADE")
        yield
        # Or the first queries would be planned for empty tables.
        names = ", ".join(map(connection.ops.quote_name, schema.tables(connection)))
        cursor.execute(f"ANALYZE {names}")


@contextmanager
def _in_another_file(afresh: bool) -> Iterator[None]:
    """Django cannot migrate SQLite inside a transaction."""
    real, folder = connection.settings_dict["NAME"], settings.HOME / "restoring"
    draft = folder / "draft.sqlite3"
    shutil.rmtree(folder, ignore_errors=True)  # left by a restore that was killed
    folder.mkdir(mode=0o700)
    try:
        if not afresh:
            _copy(real, draft)
        connection.close()
        connection.settings_dict["NAME"] = draft
        try:
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA synchronous=OFF")
            yield
        finally:
            connection.close()
            connection.settings_dict["NAME"] = real
        require_empty()
        connection.close()
        _copy(draft, real)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _copy(source: Path, target: Path) -> None:
    """One transaction on the target, so unlike a rename it is safe beside its write-ahead log."""
    with (
        connection.wrap_database_errors,
        closing(sqlite3.connect(source)) as reader,
        closing(sqlite3.connect(target)) as writer,
    ):
        reader.backup(writer)


@contextmanager
def loading() -> Iterator[None]:
    """Rows may come in any order, since keys are checked at the end, and they fire no trigger."""
    quote = connection.ops.quote_name
    with (
        connection.constraint_checks_disabled(),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
            switches = [(f"DROP TRIGGER {quote(name)}", sql) for name, sql in cursor.fetchall()]
        else:
            tables = [f"ALTER TABLE {quote(name)}" for name in schema.tables(connection)]
            switches = [(f"{t} DISABLE TRIGGER USER", f"{t} ENABLE TRIGGER USER") for t in tables]
        for off, _ in switches:
            cursor.execute(off)
        yield
        connection.check_constraints()
        for _, on in switches:
            cursor.execute(on)
