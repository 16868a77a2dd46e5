"""rashomon export"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

from annotate.refusals import Refusal
from annotate.site.commands.progress import progress_bar
from annotate.site.commands.reporting import report_left_out_labels
from annotate.site.startup import start


@click.command("export")
@click.argument("project")
@click.option(
    "--output",
    required=True,
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="The file to write, or - for standard output.",
)
@click.option("--format", type=click.Choice(["jsonl"]), default="jsonl", show_default=True)
@click.option(
    "--min-annotators",
    type=click.IntRange(1, 1000),
    help="Include logs with this many annotations. By default, complete logs only.",
)
def command(project: str, output: Path, format: str, min_annotators: int | None) -> None:
    """Write a project's gold labels."""
    start()
    from annotate.gold import selection
    from annotate.projects.queries import named_project
    from annotate.releases import exports

    study = named_project(project)
    least = min_annotators or study.annotators_per_log
    logs = selection.exportable(study, least)
    with progress_bar("Exporting") as watch, _whole_or_not_at_all(output) as stream:
        written = exports.write_gold(logs, stream, watch)
    if output.suffix.lower() in (".csv", ".tsv", ".xlsx", ".parquet"):
        click.echo(f"warning: {output} holds JSON Lines, whatever its name.", err=True)
    click.echo(f"Logs written: {written:,}.", err=True)
    exports.record_download(study, None, written)
    contents = selection.contents(study, study.logs.all(), least, written)
    for reason, count in contents.left_out.items():
        click.echo(f"Left out: {count:,} ({reason}).", err=True)
    report_left_out_labels(contents.left_out_annotators)


@contextmanager
def _whole_or_not_at_all(path: Path) -> Iterator[IO[bytes]]:
    if str(path) in ("-", "/dev/stdout"):
        yield sys.stdout.buffer
        return
    if path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            yield stream
        draft.replace(target)
    except OSError as error:
        raise Refusal(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()
