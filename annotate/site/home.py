"""The folder that holds an installation's secret key, files and, by default, its database."""

import os
import secrets
from pathlib import Path

from filelock import FileLock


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
            draft = home() / "secret_key.new"
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_urlsafe(50))
            draft.replace(home() / "secret_key")
