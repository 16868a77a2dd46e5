"""rashomon merge"""

import time
from typing import TYPE_CHECKING

import click

from annotate.refusals import Refusal
from annotate.site.commands.progress import progress_bar
from annotate.site.startup import start

if TYPE_CHECKING:
    from annotate.projects.models import Project

_LOOK_AGAIN_SECONDS = 0.2


@click.command("merge")
@click.argument("project")
def command(project: str) -> None:
    """Have the merge model merge every text that it has not had, and no reviewer holds."""
    start()
    from annotate.gold import merge_runs
    from annotate.projects.queries import named_project

    found = named_project(project)
    try:
        _merge(found)
    except KeyboardInterrupt:
        merge_runs.cancel(found)  # or the next server would go on spending
    if run := merge_runs.progress_of(found):
        click.echo(
            f"Steps merged: {run.merged:,}. Kept verbatim: {run.verbatim:,}. "
            f"Calls: {run.calls:,}. Tokens: {run.input_tokens + run.output_tokens:,}."
        )
        if run.state != "done":
            cause = run.error or "The merge was cancelled."
            raise Refusal(f"{cause} What was merged is kept; run this again to go on.")


def _merge(project: "Project") -> None:
    """Runs the job here, or follows it if a worker has it."""
    from annotate.gold import merge_runs
    from annotate.jobs import running
    from annotate.jobs.models import UNFINISHED, Job
    from annotate.jobs.services import taker

    running.reclaim_lapsed()
    token = taker.set(lambda job: None)
    try:
        run = merge_runs.start(project)
    finally:
        taker.reset(token)
    unfinished = Job.objects.filter(pk=run.job_id or 0, state__in=UNFINISHED)
    with progress_bar("Merging") as watch:
        while job := unfinished.first():
            if not running.run(job.pk, watch, early=True):
                watch(job.progress)
                running.reclaim_lapsed()
                time.sleep(_LOOK_AGAIN_SECONDS)
