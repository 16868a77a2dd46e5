"""Gets an installation ready: its folder, its settings and its database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from annotate.refusals import Refusal
from annotate.site.home import create_home, home

_MIGRATION_LOCK = 0x52617368


def configure() -> None:
    create_home()
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotate.site.settings"
    django.setup()


def start() -> None:
    """Call this before importing a model."""
    configure()
    with _alone():
        executor = MigrationExecutor(connection)
        if _unknown_migrations(executor.loader):
            raise Refusal(
                "This database was made by another version of Rashomon, which this one cannot "
                "open. Nothing was changed. Use that version, or start from an empty database."
            )
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _unknown_migrations(loader: MigrationLoader) -> bool:
    applied = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    return any(app in loader.migrated_apps for app, _ in applied)


@contextmanager
def _alone() -> Iterator[None]:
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
