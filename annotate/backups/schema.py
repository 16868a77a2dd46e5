"""What a database holds, asked of the database itself, so that no table can be forgotten."""

from collections.abc import Iterable

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from annotate.backups.archive import Kind
from annotate.refusals import Refusal

Migration = tuple[str, str]

HISTORY = "django_migrations"
_OPTIONAL_APPS = {"account", "socialaccount"}
"""Those of single sign-on, whose tables stay when it is switched off."""

_HOUSEKEEPING = ("django_", "auth_permission", "accounts_attempt", "jobs_")
"""An installation that nobody has used may have rows in the tables that begin so."""

_TYPES: dict[Kind, tuple[str, ...]] = {
    "text": ("text", "varchar", "character varying", "jsonb"),
    "integer": ("smallint", "integer", "bigint"),
    "real": ("real", "double precision"),
    "boolean": ("bool", "boolean"),
    "date": ("date",),
    "timestamp": ("datetime", "timestamp with time zone"),
    "bytes": ("blob", "bytea"),
    "uuid": ("char", "uuid"),
}
_KINDS = {name: kind for kind, names in _TYPES.items() for name in names}


def applied(database: BaseDatabaseWrapper) -> set[Migration]:
    return set(MigrationRecorder(database).applied_migrations())


def switched_off(loader: MigrationLoader) -> set[str]:
    return _OPTIONAL_APPS - loader.migrated_apps


def unknown(migrations: Iterable[Migration], loader: MigrationLoader) -> str:
    """The first of them that this version does not have, if any."""
    strangers = set(migrations) - loader.disk_migrations.keys()
    names = (f"{app}.{name}" for app, name in strangers if app not in switched_off(loader))
    return min(names, default="")


def tables(database: BaseDatabaseWrapper) -> list[str]:
    """Ours. The database may be shared with another program."""
    prefixes = tuple({f"{app}_" for app, _ in applied(database)})
    modelled = database.introspection.django_table_names()
    found = database.introspection.table_names()
    return [name for name in found if name in modelled or name.startswith(prefixes)]


def holds_data(database: BaseDatabaseWrapper) -> bool:
    with database.cursor() as cursor:
        for table in tables(database):
            if not table.startswith(_HOUSEKEEPING):
                cursor.execute(f"SELECT 1 FROM {database.ops.quote_name(table)} LIMIT 1")
                if cursor.fetchone():
                    return True
    return False


def column_types(database: BaseDatabaseWrapper, table: str) -> dict[str, str]:
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT name, type FROM pragma_table_info(%s)", [table])
        else:
            cursor.execute(
                "SELECT attname, format_type(atttypid, NULL) FROM pg_attribute "
                "WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped "
                "AND attgenerated = '' ORDER BY attnum",
                [database.ops.quote_name(table)],
            )
        return {
            name: declared.lower().partition("(")[0].removesuffix(" unsigned")
            for name, declared in cursor.fetchall()
        }


def columns(database: BaseDatabaseWrapper, table: str) -> dict[str, Kind]:
    types = column_types(database, table)
    for name, declared in types.items():
        if declared not in _KINDS:
            raise Refusal(f"A backup cannot hold {table}.{name}, whose type is {declared}.")
    return {name: _KINDS[declared] for name, declared in types.items()}


def last_id(database: BaseDatabaseWrapper, table: str) -> int | None:
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT seq FROM sqlite_sequence WHERE name = %s", [table])
        elif sequence := _sequence(database, table):
            cursor.execute(f"SELECT last_value FROM {sequence} WHERE is_called")
        else:
            return None
        row = cursor.fetchone()
    return (row[0] or None) if row else None


def set_last_id(database: BaseDatabaseWrapper, table: str, last: int) -> None:
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        elif sequence := _sequence(database, table):
            cursor.execute("SELECT setval(%s, %s)", [sequence, last])


def _sequence(database: BaseDatabaseWrapper, table: str) -> str | None:
    with database.cursor() as cursor:
        found = database.introspection.get_sequences(cursor, table)
    return database.ops.quote_name(found[0]["name"]) if found else None
