"""rashomon restore"""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from filelock import FileLock, Timeout

from annotate.backups import archive
from annotate.refusals import Refusal
from annotate.site import startup
from annotate.site.commands.backup import contents
from annotate.site.commands.method_arguments import replies_path
from annotate.site.home import home


@click.command("restore")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Check a backup, and bring all of it back into an empty installation."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it is undone
    with archive.verified(file) as backup:
        startup.configure()
        from django.conf import settings

        from annotate.backups.restoring import restore

        with _no_server(), startup.alone():
            startup.needs_migrating()
            restore(backup, replies=replies_path(), warn=startup.warn)
    made_at = f"{backup.manifest.made_at:%Y-%m-%d %H:%M} UTC"
    click.echo(f"Restored {contents(backup.manifest)}, as they were on {made_at}.")
    if settings.REDIS_URL:
        click.echo("If any server or worker is running, stop them all and start again.", err=True)


@contextmanager
def _no_server() -> Iterator[None]:
    lock = FileLock(home() / "server.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise Refusal(f"A server is running on {home()}. Stop it, and restore again.") from None
    try:
        yield
    finally:
        lock.release()
