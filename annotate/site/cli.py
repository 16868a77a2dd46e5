"""The `rashomon` command. Each subcommand is a module in `commands`, loaded when it is used."""

import logging
import os
import sys
from importlib import import_module
from typing import Any

import click
from django.core.exceptions import ImproperlyConfigured

from annotate.refusals import Refusal

_COMMANDS = {
    "demo": "demo",
    "serve": "serve",
    "worker": "worker",
    "scheduler": "scheduler",
    "set-up": "set_up",
    "make-secrets": "make_secrets",
    "import": "import_logs",
    "import-labels": "import_labels",
    "import-run": "import_run",
    "add-user": "add_user",
    "token": "token",
    "backup": "backup",
    "restore": "restore",
    "agreement": "agreement",
    "merge": "merge",
    "export": "export",
    "export-model-labels": "export_model_labels",
    "release": "release",
    "convert": "convert",
    "attribute": "attribute",
    "train": "train",
    "plant": "plant",
    "score": "score",
    "leaderboard": "leaderboard",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(
            f"annotate.site.commands.{_COMMANDS[cmd_name]}"
        ).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            if os.environ.get("RASHOMON_TRACEBACK"):
                logging.getLogger(__name__).exception("The command failed")
            click.echo(f"error: {_explain(error)}", err=True)
            ctx.exit(1)


def _explain(error: Exception) -> str:
    from django.db import Error as DatabaseError

    if isinstance(error, Refusal | ImproperlyConfigured):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    if isinstance(error, DatabaseError):
        return f"the database could not be used: {str(error).strip().splitlines()[0]}"
    return (
        f"an unexpected fault ({type(error).__name__}: {error}). "
        "Set RASHOMON_TRACEBACK=1 for the details that a bug report needs."
    )


@click.group("rashomon", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rashomon")
def main() -> None:
    """Blind, multi-perspective failure attribution for the logs of agent teams."""


def manage() -> None:
    """What manage.py runs: one of our commands, or else one of Django's."""
    if len(sys.argv) < 2 or sys.argv[1] in _COMMANDS or sys.argv[1].startswith("-"):
        main()
    from django.core.management import execute_from_command_line

    from annotate.site.startup import configure

    configure()
    execute_from_command_line()
