"""rashomon set-up"""

import click

from annotate.site.startup import start


@click.command("set-up")
def command() -> None:
    """Check the settings, and create or migrate the database."""
    start()
    from annotate.gold.merges import merge_model

    merge_model()
    click.echo("The database is ready.")
