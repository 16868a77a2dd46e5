"""Replies kept in an SQLite file, which outlives a killed process and may be shared by several."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from attribution.llm.allowance import NotAllowed
from attribution.llm.recording import Call

_TABLE = """
    CREATE TABLE IF NOT EXISTS replies (
        work TEXT NOT NULL, key TEXT NOT NULL, call TEXT NOT NULL, PRIMARY KEY (work, key)
    )
"""
_SET_BACK = "CREATE TABLE IF NOT EXISTS set_back (work TEXT PRIMARY KEY)"
_BUSY_SECONDS = 60


class ReplyFile:
    """`work` is the hexadecimal digest of a piece of work, and `key` that of one of its calls.

    No prompt, address or credential is stored. Any fault of the file is an OSError.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._locks = path.with_name(f"{path.name}.locks")
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # replies quote the logs
        with self._transaction() as database:
            database.execute(_TABLE)
            database.execute(_SET_BACK)
            # A write that changes nothing, so that a read-only file fails before a call is paid.
            database.execute("DELETE FROM replies WHERE work = ''")
        self._locks.mkdir(exist_ok=True)

    def recall(self, work: str, key: str) -> Call | None:
        with self._transaction() as database:
            query = "SELECT call FROM replies WHERE work = ? AND key = ?"
            row = database.execute(query, (work, key)).fetchone()
        return Call.model_validate_json(row[0]) if row else None

    def record(self, work: str, key: str, call: Call) -> None:
        with self._transaction() as database:
            row = (work, key, call.model_dump_json())
            database.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", row)

    def set_back(self) -> set[str]:
        """The works that met an error and were left unmade."""
        with self._transaction() as database:
            return {work for (work,) in database.execute("SELECT work FROM set_back")}

    def mark(self, work: str, *, set_back: bool) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM set_back WHERE work = ?", (work,))
            if set_back:
                database.execute("INSERT INTO set_back VALUES (?)", (work,))

    def count(self, works: Iterable[str]) -> int:
        with self._transaction() as database:
            query = "SELECT count(*) FROM replies WHERE work = ?"
            return sum(database.execute(query, (work,)).fetchone()[0] for work in works)

    def forget(self, works: Iterable[str]) -> None:
        """All at once, so that a fresh start that is resumed meets no reply from before it."""
        rows = [(work,) for work in works]
        with self._transaction() as database:
            database.executemany("DELETE FROM replies WHERE work = ?", rows)
            database.executemany("DELETE FROM set_back WHERE work = ?", rows)

    @contextmanager
    def holding(self, work: str, stopping: Callable[[], bool]) -> Iterator[None]:
        """Waits while another process does this work, so that only one of them pays for it."""
        # Works share a lock by their first digits, which bounds the number of lock files.
        lock = FileLock(self._locks / work[:3])
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.2)
            except Timeout:
                if stopping():
                    raise NotAllowed from None
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=_BUSY_SECONDS)) as database, database:
                yield database
        except sqlite3.Error as error:
            raise OSError(f"{self.path}: cannot be used to store replies: {error}") from None
