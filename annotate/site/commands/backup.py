"""rashomon backup"""

import signal
from pathlib import Path

import click

from annotate.backups.archive import Manifest
from annotate.refusals import Refusal
from annotate.site import startup
from annotate.site.commands.method_arguments import replies_path
from attribution.counting import counted


@click.command("backup")
@click.argument("file", type=click.Path(readable=False, path_type=Path))
def command(file: Path) -> None:
    """Write everything stored to a new file. People can go on working."""
    if str(file) == "-":
        raise click.UsageError("A backup cannot go to standard output. Name a file.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no draft is left
    startup.configure()
    from django.db import connection

    from annotate.backups import saving, schema

    with startup.alone():
        startup.needs_migrating()  # an older database is backed up as it is
    if not schema.holds_data(connection):
        raise Refusal(
            "This installation is empty, so no backup was made. Check RASHOMON_HOME and "
            "RASHOMON_DATABASE_URL."
        )
    manifest = saving.back_up(file, replies=replies_path(), warn=startup.warn)
    click.echo(f"Backed up {contents(manifest)} to {click.format_filename(file)}")
    if manifest.lacking:
        raise Refusal(
            f"The backup is kept, but lacks {counted(len(manifest.lacking), 'stored file')}. Check "
            "that RASHOMON_HOME and RASHOMON_S3_URL are the server's."
        )


def contents(manifest: Manifest) -> str:
    rows = sum(table.rows for table in manifest.tables.values())
    return f"{counted(rows, 'row')} and {counted(len(manifest.files), 'file')}"
