"""rashomon scheduler"""

from pathlib import Path

import click

from annotate.site.commands import background
from annotate.site.startup import start


@click.command("scheduler")
@background.heartbeat_file
def command(heartbeat_file: Path | None) -> None:
    """Start delayed and interrupted jobs and delete old rows, for workers that have --queue."""
    start()
    background.run([], scheduling=True, file=heartbeat_file, greeting="Scheduling jobs.")
