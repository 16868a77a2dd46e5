"""rashomon serve"""

import click

from annotate.site.startup import start


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets others in.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
def command(host: str, port: int) -> None:
    """Run the platform."""
    start()
    from django.conf import settings
    from django.urls import reverse

    from annotate.accounts.first_admin import setup_token
    from annotate.site.server import serve
    from annotate.site.storage import check_bucket

    check_bucket()

    def announce(address: str) -> None:
        click.echo(f"Rashomon is at {address}/ and keeps its files in {settings.HOME}")
        if token := setup_token():
            link = address + reverse("first-admin", args=[token])
            click.echo(f"Create the first admin with this link, which works once:\n  {link}")

    serve(host, port, announce)
