"""rashomon worker"""

from pathlib import Path

import click

from annotate.jobs.registry import Queue
from annotate.site.commands import background
from annotate.site.startup import start


@click.command("worker")
@click.option(
    "--queue",
    "names",
    multiple=True,
    type=click.Choice([queue.value for queue in Queue]),
    help="Take only this queue's jobs, and leave scheduling to `rashomon scheduler`. Repeatable.",
)
@background.heartbeat_file
def command(names: tuple[str, ...], heartbeat_file: Path | None) -> None:
    """Run jobs, for a server that has a Redis URL."""
    start()
    from annotate.gold.merges import merge_model
    from annotate.site.storage import check_bucket

    check_bucket()
    merge_model()  # a wrong setting should stop the start, not the first merge
    queues = [queue for queue in Queue if queue in names or not names]
    greeting = f"Waiting for jobs on the queues {', '.join(queues)}."
    background.run(queues, scheduling=not names, file=heartbeat_file, greeting=greeting)
