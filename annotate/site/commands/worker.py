"""rashomon worker"""

import time

import click

from annotate.jobs.registry import Queue
from annotate.refusals import Refusal
from annotate.site.startup import start


@click.command("worker")
def command() -> None:
    """Run jobs, for a server that has a Redis URL."""
    start()
    from annotate.gold.merges import merge_model
    from annotate.jobs import workers
    from annotate.site.server import until_stopped

    merge_model()  # a wrong setting should stop the start, not the first merge
    with until_stopped(), workers.started():
        click.echo(f"Waiting for jobs on the queues {', '.join(Queue)}.", err=True)
        while workers.running_here():
            time.sleep(1)
        raise Refusal("A worker thread has ended; the log above says why.")
