"""rashomon restore"""

import signal
from pathlib import Path

import click

from annotate.backups import archive
from annotate.site import startup
from annotate.site.commands.backup import contents
from annotate.site.commands.method_arguments import replies_path
from annotate.site.home import holds_sqlite_in_use, no_other_server, note_move_to_postgresql


@click.command("restore")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--take-over-files",
    is_flag=True,
    help="Use the backup's files that are in place already. Nothing else may go on using them.",
)
def command(file: Path, take_over_files: bool) -> None:
    """Check a backup, and bring all of it back into an empty installation."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it is undone
    with archive.verified(file) as backup:
        startup.configure()
        from django.conf import settings
        from django.db import connection

        from annotate.backups.restoring import restore
        from annotate.logs.filing import remote

        moving = connection.vendor != "sqlite" and holds_sqlite_in_use()
        take_over = take_over_files or (moving and not remote())
        advice = "A restore needs an empty installation on which nothing runs."
        with no_other_server(advice), startup.alone():
            startup.needs_migrating()
            restore(backup, replies=replies_path(), warn=startup.warn, take_over=take_over)
            if moving:
                note_move_to_postgresql()
    made_at = f"{backup.manifest.made_at:%Y-%m-%d %H:%M} UTC"
    click.echo(f"Restored {contents(backup.manifest)}, as they were on {made_at}.")
    if settings.REDIS_URL:
        click.echo("Now start the servers and workers, or restart any that run.", err=True)
