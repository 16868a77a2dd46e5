"""rashomon release"""

import re

import click

from annotate.site.commands.arguments import min_annotators_option
from annotate.site.commands.progress import progress_bar
from annotate.site.commands.reporting import report_contents
from annotate.site.startup import start
from attribution.about import Partitioning


@click.command("release")
@click.argument("project")
@click.argument("name")
@min_annotators_option
@click.option("--partition", metavar="TRAIN/DEV/TEST", help="Percentages, such as 70/10/20.")
@click.option("--seed", type=click.IntRange(0, 10**9), help="For --partition. By default, 0.")
@click.option("--notes", default="", help="What is new.")
@click.option("--title", help="This and the next three are kept as the project's credits.")
@click.option("--creator")
@click.option("--licence")
@click.option("--url")
def command(
    project: str,
    name: str,
    min_annotators: int | None,
    partition: str | None,
    seed: int | None,
    notes: str,
    **credits: str | None,
) -> None:
    """Freeze a project's gold as a release, and print its checksums."""
    partitioning = _partitioning(partition, seed)
    start()
    from annotate.jobs.inline import own_jobs
    from annotate.projects.queries import named_project
    from annotate.releases import describing, files, freezing, queries, writing
    from attribution.datasets import FORMATS
    from attribution.formats import clean_text

    study = named_project(project)
    given = {field: clean_text(text) for field, text in credits.items() if text is not None}
    describing.set_credits(study, by=None, **given)
    with progress_bar("Freezing") as watch, own_jobs(watch):
        freezing.start_release(
            study,
            name,
            by=None,
            notes=clean_text(notes),
            min_annotators=min_annotators,
            partitioning=partitioning,
        )
    release = queries.release_named(study, name)
    facts = queries.facts_of(release)
    assert facts.totals, "own_jobs returns only when the job is done"
    counts = {"unreviewed": facts.totals.unreviewed, "stale": facts.totals.stale}
    warnings = [f"Gold steps that are {state}: {n:,}." for state, n in counts.items() if n]
    for each in files.missing_formats(release):
        why = writing.why_unavailable(FORMATS[each]) or ""
        warnings.append(f"It is not written as {each}. {why}".strip())
    made = facts.about.study
    report_contents(facts.totals.logs, made.left_out, made.left_out_annotators, warnings)
    click.echo(files.checksums(release), nl=False)


def _partitioning(shares: str | None, seed: int | None) -> Partitioning | None:
    if shares is None:
        if seed is not None:
            raise click.UsageError("--seed needs --partition.")
        return None
    if not re.fullmatch("[0-9]{1,3}/[0-9]{1,3}/[0-9]{1,3}", shares):
        raise click.UsageError("--partition takes three percentages, such as 70/10/20.")
    train, dev, test = map(int, shares.split("/"))
    return Partitioning(train=train, dev=dev, test=test, seed=seed or 0)
