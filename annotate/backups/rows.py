"""Rows as lines of JSON that mean the same on either database.

A JSON column travels as its text, so that no key is moved and no number rounded on the way.
"""

import base64
import math
import re
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime
from typing import Any
from uuid import UUID

import orjson
from django.db import DataError, IntegrityError, OperationalError, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from annotate.backups import schema
from annotate.backups.archive import Kind
from annotate.refusals import Refusal

Warn = Callable[[str], None]
_Conversions = dict[Kind, Callable[[Any], Any]]


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


_ENCODERS: _Conversions = {
    "timestamp": _in_utc,
    "bytes": lambda value: base64.b64encode(value).decode(),
    "real": lambda value: value if math.isfinite(value) else str(value),
    "uuid": lambda value: UUID(str(value)),
}
_DECODERS: _Conversions = {
    "timestamp": lambda text: connection.ops.adapt_datetimefield_value(
        datetime.fromisoformat(text)
    ),
    "date": lambda text: connection.ops.adapt_datefield_value(date.fromisoformat(text)),
    "bytes": base64.b64decode,
    "real": float,
    "uuid": lambda text: UUID(text).hex,
}
_ESCAPE = re.compile(
    r"\\(?:ud[89ab]..\\ud[c-f]..|(?P<unfit>u0000|ud[89a-f]..)|.)", re.IGNORECASE | re.DOTALL
)


@contextmanager
def snapshot() -> Iterator[BaseDatabaseWrapper]:
    """A connection that sees the database as it is now, and keeps no writer waiting."""
    with closing(connections.create_connection("default")) as database:
        with database.cursor() as cursor:
            if database.vendor == "sqlite":
                cursor.execute("BEGIN DEFERRED")
            else:
                cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
                lift_time_limits(database)
            names = ", ".join(map(database.ops.quote_name, schema.tables(database)))
            if names and database.vendor != "sqlite":  # only a migration waits for this lock
                cursor.execute(f"LOCK TABLE {names} IN ACCESS SHARE MODE")
        yield database


def lift_time_limits(database: BaseDatabaseWrapper) -> None:
    """On PostgreSQL, until the transaction ends."""
    with database.cursor() as cursor:
        cursor.execute("SET LOCAL statement_timeout = 0")
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")


def select(
    database: BaseDatabaseWrapper, table: str, names: Iterable[str]
) -> Generator[Sequence[Any], None, None]:
    """One row at a time. Django has both drivers leave JSON as text."""
    quote = database.ops.quote_name
    query = f"SELECT {', '.join(map(quote, names))} FROM {quote(table)}"
    with database.wrap_database_errors, closing(database.connection.cursor()) as cursor:
        yield from cursor.execute(query) if database.vendor == "sqlite" else cursor.stream(query)


def encoded(rows: Iterable[Sequence[Any]], columns: dict[str, Kind]) -> Iterator[bytes]:
    for row in _converted(rows, columns, _ENCODERS):
        yield orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)


def insert(table: str, columns: dict[str, Kind], lines: Iterable[bytes], warn: Warn) -> None:
    quote = connection.ops.quote_name
    target = f"{quote(table)} ({', '.join(map(quote, columns))})"
    rows = _converted(map(orjson.loads, lines), columns, _DECODERS)
    try:
        with connection.wrap_database_errors, closing(connection.connection.cursor()) as cursor:
            if connection.vendor == "sqlite":
                cursor.executemany(
                    f"INSERT INTO {target} VALUES ({', '.join('?' * len(columns))})", rows
                )
                return
            types = schema.column_types(connection, table)
            texts = [
                (place, name, types[name] == "jsonb")
                for place, (name, kind) in enumerate(columns.items())
                if kind == "text"
            ]
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for number, row in enumerate(rows, 1):
                    for place, name, is_json in texts:
                        if row[place] and (fit := _fit(row[place], is_json)) != row[place]:
                            row[place] = fit
                            warn(
                                f"{table}, line {number:,}, column {name}: a character that "
                                "PostgreSQL cannot hold was replaced by U+FFFD."
                            )
                    copy.write_row(row)
    except (DataError, IntegrityError, OperationalError) as error:
        # The rest of the message quotes the row.
        where = re.search(r"COPY \w+(, line \d+(, column \w+)?)", str(error))
        cause = str(error).partition("\n")[0]
        raise Refusal(f"{table}{where[1] if where else ''} cannot be stored: {cause}.") from None


def _fit(text: str, is_json: bool) -> str:
    """PostgreSQL holds no NUL, and no half of a surrogate pair in JSON."""
    if is_json:
        return _ESCAPE.sub(lambda found: r"\ufffd" if found["unfit"] else found[0], text)
    return text.replace("\0", "\ufffd")


def _converted(
    rows: Iterable[Sequence[Any]], columns: dict[str, Kind], conversions: _Conversions
) -> Iterator[list[Any]]:
    kinds = enumerate(columns.values())
    steps = [(place, conversions[kind]) for place, kind in kinds if kind in conversions]
    for row in map(list, rows):
        if len(row) != len(columns):
            raise ValueError("a row has the wrong number of values")
        for place, convert in steps:
            if row[place] is not None:
                row[place] = convert(row[place])
        yield row
