"""What the two import commands share."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotate.site.commands.progress import progress_bar
from annotate.site.commands.reporting import harmless, report
from attribution.formats import InputFile, Problem, list_files
from attribution.formats.problems import error

if TYPE_CHECKING:
    from annotate.logs.models import ImportKind
    from annotate.projects.models import Project


class Inputs:
    """The files at the given paths. Exits, before anything is stored, if it finds only errors."""

    def __init__(self, paths: Sequence[Path]) -> None:
        listed = list(list_files(paths))
        self.files = [item for item in listed if isinstance(item, InputFile)]
        problems = [item for item in listed if isinstance(item, Problem)]
        self.errors = sum(problem.severity == "error" for problem in problems)
        for problem in problems:
            report(problem)
        if not self.files:
            if not self.errors:
                names = ", ".join(map(str, paths))
                report(error(names, "there is no file here"))
            sys.exit(1)

    def import_into(self, project: "Project", kind: "ImportKind", **options: Any) -> None:
        from annotate.jobs.inline import own_jobs
        from annotate.logs import imports

        with progress_bar("Importing") as watch, own_jobs(watch):
            batch = imports.start_import(project, kind, self.files, **options)
        batch.refresh_from_db()
        outcome = imports.report_of(batch)
        assert outcome, "own_jobs returns only when the job is done"
        for problem in outcome.problems:
            report(problem)
        if outcome.unlisted:
            click.echo(f"… and {outcome.unlisted:,} more problems.", err=True)
        outcome.errors += self.errors
        click.echo(f"{project.slug}: {outcome.summary(kind)}")
        for note in outcome.notes:
            click.echo(harmless(note))
        for offer in outcome.offers:
            click.echo(offer, err=True)
        if outcome.errors:
            sys.exit(1)
