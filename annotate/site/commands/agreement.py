"""rashomon agreement"""

import click

from annotate.site.commands.reporting import report_left_out_labels
from annotate.site.commands.tables import print_agreement
from annotate.site.startup import start


@click.command("agreement")
@click.argument("project")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
def command(project: str, as_json: bool) -> None:
    """Measure how far a project's annotators agree."""
    start()
    from annotate.agreement.statistics import fresh_agreement
    from annotate.labeling.queries import left_out_labels
    from annotate.projects.queries import named_project

    study = named_project(project)
    agreement = fresh_agreement(study)
    report_left_out_labels(left_out_labels(study))
    if as_json:
        click.echo(agreement.model_dump_json(indent=2).encode())
    else:
        print_agreement(agreement)
