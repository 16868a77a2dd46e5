"""What the worker and the scheduler share."""

import time
from collections.abc import Sequence
from pathlib import Path

import click

from annotate.jobs.registry import Queue
from annotate.refusals import Refusal

heartbeat_file = click.option(
    "--heartbeat-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Touched every few seconds while all is well, for a health check.",
)


def run(queues: Sequence[Queue], *, scheduling: bool, file: Path | None, greeting: str) -> None:
    from django.conf import settings

    from annotate.jobs import heartbeats, workers
    from annotate.site.server import until_stopped

    if not (settings.REDIS_URL or (queues and scheduling)):
        raise Refusal("This needs RASHOMON_REDIS_URL. Without it, `rashomon serve` does it all.")
    duties = [*queues, *([heartbeats.SCHEDULING] if scheduling else [])]
    with (
        until_stopped(),
        heartbeats.beating(duties, file),
        workers.started(queues, scheduling=scheduling),
    ):
        click.echo(greeting)
        while workers.running_here():
            time.sleep(1)
        raise Refusal("A worker thread has ended; the log above says why.")
