"""rashomon set-up"""

import click

from annotate.site.startup import start


@click.command("set-up")
def command() -> None:
    """Check the settings, and create or migrate the database."""
    start()
    from annotate.gold.merges import merge_model
    from annotate.site.storage import check_bucket

    merge_model()
    check_bucket()
    click.echo("The database is ready.")
