"""rashomon agreement"""

from typing import Any

import click

from annotate.agreement.pictures.catalogue import charts_of_marks, charts_of_votes
from annotate.site.commands.reporting import harmless, report_left_out_labels
from annotate.site.commands.tables import print_agreement
from annotate.site.startup import start
from attribution.agreement import Filters
from attribution.formats import clean_text

_LENGTH = click.IntRange(min=1)


@click.command("agreement")
@click.argument("project")
@click.option("--split", type=clean_text, metavar="NAME", help="Only the logs of this split.")
@click.option("--agent", type=clean_text, metavar="NAME", help="Only this agent's steps.")
@click.option("--category", type=clean_text, metavar="NAME", help="Only marks of this category.")
@click.option("--min-steps", type=_LENGTH, metavar="N", help="Only logs of at least N steps.")
@click.option("--max-steps", type=_LENGTH, metavar="N", help="Only logs of at most N steps.")
@click.option(
    "--min-annotators", type=_LENGTH, metavar="N", help="Only logs with N annotations or more."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, in which no row is folded.")
def command(project: str, as_json: bool, **chosen: Any) -> None:
    """Measure how far a project's annotators agree, and where they do not."""
    chosen = {name: value for name, value in chosen.items() if value}
    if "max_steps" in chosen and chosen.get("min_steps", 1) > chosen["max_steps"]:
        raise click.UsageError("--min-steps is above --max-steps.")
    filters = Filters(**chosen)
    start()
    from annotate.agreement.statistics import fresh_agreement
    from annotate.labeling.queries import left_out_labels
    from annotate.projects.queries import named_project

    study = named_project(project)
    report = fresh_agreement(study, filters)
    report_left_out_labels(left_out_labels(study))
    if chosen and not any(report.votes.values()):
        warning = f"warning: no mark passes these filters: {filters.describe()}."
        click.echo(harmless(warning), err=True)
    if as_json:
        click.echo(report.model_dump_json(indent=2).encode())
        return
    charts = charts_of_votes(report)
    charts += charts_of_marks(report.categories, report.agents, report.positions)
    print_agreement(report, charts if report.logs else (), filters.describe() if chosen else "")
