"""The passwords of a team's PostgreSQL and Redis, made once."""

import io
import secrets
from pathlib import Path

from annotate import durable


def make_passwords(folder: Path) -> list[str]:
    """Names the services that got a new one.

    Each has a folder of its own, to be mounted only where it is needed. Those services run as
    users of their own, so it is `folder` and not the files that keeps others out.
    """
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    made = []
    for service in ("database", "broker"):
        path = folder / service / "password"
        path.parent.mkdir(exist_ok=True)
        path.parent.chmod(0o755)
        if not (path.exists() and path.read_text().strip()):
            _write(path, secrets.token_hex(32))
            made.append(service)
    # A password on Redis's command line would show in the list of processes.
    password = (folder / "broker" / "password").read_text().strip()
    quoted = "".join(f"\\x{byte:02x}" for byte in password.encode())
    _write(folder / "broker" / "redis.conf", f'requirepass "{quoted}"\n')
    return made


def _write(path: Path, text: str) -> None:
    durable.replace(path, io.BytesIO(text.encode()), mode=0o644)
