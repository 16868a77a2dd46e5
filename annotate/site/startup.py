"""Gets an installation ready: its folder, its settings and its database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import click
import django
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotate.backups import schema
from annotate.refusals import Refusal
from annotate.site.home import create_home, home, no_other_server, refuse_abandoned_sqlite

_MIGRATION_LOCK = 0x52617368
_STOP_FIRST = (
    "This version must migrate the database, so first stop every server, worker and scheduler. "
    "Nothing was changed."
)


def configure() -> None:
    create_home()
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotate.site.settings"
    django.setup()
    if connection.vendor == "sqlite":
        refuse_abandoned_sqlite()


def start() -> None:
    """Call this before importing a model."""
    configure()
    with alone():
        if needs_migrating():
            _migrate()


def needs_migrating() -> bool:
    """Refuses a database that is ahead of this version."""
    executor = MigrationExecutor(connection)
    if stranger := schema.unknown(executor.loader.applied_migrations, executor.loader):
        raise Refusal(
            f"This database was made by a newer version of Rashomon (it has the migration "
            f"{stranger!r}), and this one cannot open it. Nothing was changed. Upgrade, or restore "
            "an earlier backup into an empty installation."
        )
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def warn(message: str) -> None:
    click.echo(f"warning: {message}", err=True)


def _migrate() -> None:
    """Never under an older version's processes, which would go on writing rows the old way."""
    from annotate.jobs.heartbeats import a_running_host

    with no_other_server(_STOP_FIRST):
        if (host := a_running_host()) is not None:
            raise Refusal(f"Rashomon is running on {host} with this database. {_STOP_FIRST}")
        if connection.vendor == "sqlite" and schema.holds_data(connection):
            _back_up()
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _back_up() -> None:
    from annotate.backups.upgrading import back_up_first
    from annotate.site.commands.method_arguments import replies_path

    click.echo("Backing the installation up before its database is migrated.", err=True)
    click.echo(f"The backup is {back_up_first(replies=replies_path(), warn=warn)}", err=True)


@contextmanager
def alone() -> Iterator[None]:
    """No other process starts on this database meanwhile."""
    if connection.vendor == "sqlite":
        with FileLock(home() / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
