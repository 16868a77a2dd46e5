"""Restoring a backup: its rows are loaded into the tables as they were then, and migrated."""

from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path

from django.core.management.sql import emit_post_migrate_signal
from django.db import Error, IntegrityError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from annotate.backups import archive, placing, resuming, rows, schema, staging
from annotate.backups.archive import Archive, Table
from annotate.backups.rows import Warn
from annotate.backups.schema import Migration
from annotate.refusals import Refusal


def restore(backup: Archive, *, replies: Path, warn: Warn, take_over: bool = False) -> None:
    """Hold the migration lock. The database comes last, so that no row lacks its file."""
    loader = MigrationLoader(None)
    state, tables = _contents(backup, loader)
    staging.require_empty()
    names = placing.files_to_place(backup, take_over=take_over)
    built = False
    with ExitStack() as undo:
        try:
            with staging.staged(afresh=not schema.applied(connection) <= state):
                _migrate(state)
                _load(backup, tables, warn)
                _migrate(loader.disk_migrations)
                emit_post_migrate_signal(0, False, connection.alias)
                resuming.settle_jobs(warn)
                placing.place_files(backup, names, undo)
                placing.place_replies(backup, replies, undo, warn)
                placing.place_secret_key(backup, undo, warn)
                built = True
        except BaseException:
            if built and _may_have_committed():
                undo.pop_all()
            raise
        undo.pop_all()
    for name in backup.manifest.lacking:
        warn(f"The stored file {name} was missing or damaged when the backup was made.")


def _may_have_committed() -> bool:
    try:
        return schema.holds_data(connection)
    except Error:
        return True


def _contents(backup: Archive, loader: MigrationLoader) -> tuple[set[Migration], dict[str, Table]]:
    manifest, off = backup.manifest, schema.switched_off(loader)
    if stranger := schema.unknown(manifest.migrations, loader):
        raise backup.newer(f"it has the migration {stranger!r}")
    state = {(app, name) for app, name in manifest.migrations if app not in off}
    if not state or any(
        parent.key not in state for key in state for parent in loader.graph.node_map[key].parents
    ):
        raise backup.damaged("its list of migrations has a gap")
    tables = {}
    for name, table in manifest.tables.items():
        if name.partition("_")[0] not in off:
            tables[name] = table
        elif table.rows:
            raise Refusal(
                f"{backup.path} holds data of single sign-on, which is switched off here. "
                "Set RASHOMON_OIDC_ISSUER and its client as they were, and restore again."
            )
    return state, tables


def _migrate(wanted: Collection[Migration]) -> None:
    def check_keys(action: str, *details: object) -> None:
        # PostgreSQL alters no table while a check of its rows is put off.
        if action == "apply_success" and connection.in_atomic_block:
            connection.check_constraints()

    executor = MigrationExecutor(connection, check_keys)
    ends = executor.loader.graph.leaf_nodes()
    in_order = executor.migration_plan(ends, clean_start=True)
    due = set(wanted) - executor.loader.applied_migrations.keys()
    if plan := [step for step in in_order if (step[0].app_label, step[0].name) in due]:
        executor.migrate(ends, plan)


def _load(backup: Archive, tables: dict[str, Table], warn: Warn) -> None:
    for name in sorted(tables.keys() ^ set(schema.tables(connection))):
        raise backup.damaged(f"its tables do not fit its migrations, as {name!r} shows")
    quote = connection.ops.quote_name
    try:
        with staging.loading(), connection.cursor() as cursor:
            for name in tables:
                cursor.execute(f"DELETE FROM {quote(name)}")
            for name, table in tables.items():
                if table.columns != schema.columns(connection, name):
                    raise backup.damaged(f"the columns of {name} do not fit its migrations")
                try:
                    with backup.open(archive.member_of(name)) as lines:
                        rows.insert(name, table.columns, lines, warn)
                except (ValueError, TypeError, AttributeError, OverflowError):
                    raise backup.damaged(f"a row of {name} cannot be read") from None
                cursor.execute(f"SELECT COUNT(*) FROM {quote(name)}")
                if cursor.fetchone()[0] != table.rows:
                    raise backup.damaged(f"{name} should have {table.rows:,} rows")
                if table.last_id:
                    schema.set_last_id(connection, name, table.last_id)
    except IntegrityError as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise backup.damaged(f"a row refers to one that it lacks ({cause})") from None
