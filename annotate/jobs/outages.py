"""Telling a fault of the machinery, which may pass, from a fault in our code."""

import errno
import sqlite3

from django.db import InterfaceError, OperationalError

_NO_DATABASE = "The database is not answering"
_NO_SPACE = "The server's disk is full"
_SQLITE = {
    sqlite3.SQLITE_BUSY: "The database is busy",
    sqlite3.SQLITE_FULL: _NO_SPACE,
    sqlite3.SQLITE_IOERR: _NO_DATABASE,
    sqlite3.SQLITE_CANTOPEN: _NO_DATABASE,
}
# A lost connection, a deadlock, a lack of resources, a lock not had, a shutdown, a failing disk.
_POSTGRESQL = ("08", "40", "53", "55P03", "57", "58")


def cause_of(error: BaseException | None) -> str | None:
    """In words that are fit for users, or None if the error is no outage."""
    if isinstance(error, OSError):
        return _NO_SPACE if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    if isinstance(error.__cause__, sqlite3.Error):
        return _SQLITE.get(getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF)
    state = getattr(error.__cause__, "sqlstate", None)  # a server that is gone sends none
    return _NO_DATABASE if state is None or state.startswith(_POSTGRESQL) else None
