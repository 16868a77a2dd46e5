"""Arguments that several commands take."""

from pathlib import Path

import click

from attribution.formats import log_formats

# The readers word their own refusals, with the file and the cause.
INPUT_PATH = click.Path(path_type=Path, readable=False)

paths_argument = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=INPUT_PATH
)

log_format_option = click.option(
    "--format",
    "log_format",
    type=click.Choice(list(log_formats())),
    help="Read the files as this format, instead of recognising it.",
)
only_failed_option = click.option(
    "--only-failed", is_flag=True, help="Leave out the runs whose source records success."
)
mask_option = click.option(
    "--mask-credentials", is_flag=True, help="Mask text that looks like a credential."
)
min_annotators_option = click.option(
    "--min-annotators",
    type=click.IntRange(1, 1000),
    help="Include logs with this many annotations. By default, complete logs only.",
)
