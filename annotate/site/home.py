"""The folder that holds an installation's secret key, files and, by default, its database."""

import io
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from annotate import durable
from annotate.refusals import Refusal

SQLITE = "rashomon.sqlite3"
_MOVED = "moved-to-postgresql"


def home() -> Path:
    return Path(os.environ.get("RASHOMON_HOME") or "~/.rashomon").expanduser().resolve()


def stored_secret_key() -> str:
    path = home() / "secret_key"
    return path.read_text().strip() if path.exists() else ""


def create_home() -> None:
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    if os.environ.get("RASHOMON_SECRET_KEY") or stored_secret_key():
        return
    with FileLock(home() / "secret_key.lock"):
        if not stored_secret_key():
            durable.replace(home() / "secret_key", io.BytesIO(secrets.token_urlsafe(50).encode()))


@contextmanager
def no_other_server(advice: str = "") -> Iterator[None]:
    """A server that runs its own jobs holds this for as long as it lives."""
    lock = FileLock(home() / "server.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise Refusal(f"A server is already running on {home()}. {advice}".strip()) from None
    try:
        yield
    finally:
        lock.release()


def holds_sqlite_in_use() -> bool:
    return (home() / SQLITE).exists() and not (home() / _MOVED).exists()


def note_move_to_postgresql() -> None:
    text = f"{SQLITE} is out of date: a backup was restored from here into PostgreSQL.\n"
    durable.replace(home() / _MOVED, io.BytesIO(text.encode()))


def refuse_abandoned_sqlite() -> None:
    """Or a shell without the variable would collect labels in it, and back it up every night."""
    if (home() / _MOVED).exists():
        raise Refusal(
            "This installation has moved to PostgreSQL, but RASHOMON_DATABASE_URL is not set. "
            f"Set it. To use the SQLite file that was left behind, delete {home() / _MOVED}"
        )
