"""rashomon demo"""

import os

import click

from annotate.site.home import home
from annotate.site.startup import start

_REAL_DATA = ("DATABASE_URL", "REDIS_URL", "PUBLIC_URL", "SECRET_KEY", "S3_URL", "S3_KEY")


@click.command("demo")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
def command(port: int) -> None:
    """Serve the sample study, apart from any real data."""
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    os.environ.update(RASHOMON_HOME=str(home() / "demo"), RASHOMON_DEMO="1")
    for name in _REAL_DATA:
        os.environ.pop(f"RASHOMON_{name}", None)
    start()
    from annotate.site.demo import load_sample_study
    from annotate.site.server import serve

    def announce(address: str) -> None:
        click.echo(f"The sample study is at {address}/")
        click.echo(f"Ctrl-C stops it. To start afresh, delete {home()}")

    load_sample_study()
    serve("127.0.0.1", port, announce)
