"""rashomon make-secrets"""

from pathlib import Path

import click

from annotate.site.home import create_home
from annotate.site.passwords import make_passwords


@click.command("make-secrets")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Make the secret key, and passwords for PostgreSQL and Redis in FOLDER, if missing."""
    create_home()
    if made := make_passwords(folder):
        click.echo(f"Made a password for the {' and the '.join(made)} in {folder}.")
    else:
        click.echo(f"Kept the passwords in {folder}.")
