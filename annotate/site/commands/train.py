"""rashomon train"""

import warnings
from pathlib import Path
from typing import Any

import click

from annotate.refusals import Refusal
from annotate.site.commands import method_arguments as shared
from annotate.site.commands.arguments import INPUT_PATH
from annotate.site.commands.reporting import harmless
from attribution.formats import clean_text
from attribution.llm import ModelError
from attribution.methods import Settings
from attribution.training import TRAINING_OPTIONS, train


@click.command("train", epilog=shared.listing(TRAINING_OPTIONS))
@click.argument("gold", type=INPUT_PATH)
@click.option("--method", required=True, type=click.Choice(list(TRAINING_OPTIONS)))
@click.option(
    "--output",
    required=True,
    metavar="DIR",
    type=click.Path(path_type=Path, readable=False),
    help="The folder to write, which `rashomon attribute --weights` reads.",
)
@shared.options_option
@click.option(
    "--base-model", metavar="NAME", help="What agentlocate tunes: a Hugging Face name or a folder."
)
@click.option(
    "--model",
    metavar="PROVIDER:NAME",
    help="The judge and evaluators whose vote agentlocate learns. By default, the base model.",
)
@shared.base_url_option
@shared.context_option
@shared.view_option
@shared.expected_answer_option
@shared.budget_calls_option
@shared.budget_tokens_option
def command(
    gold: Path, method: str, output: Path, view: Any, show_expected_answer: bool, **chosen: Any
) -> None:
    """Train the ranker, or tune AgentLocate's judge.

    GOLD is an export, or logs that carry references: a file, a folder or an archive.
    """
    chosen["model"] = chosen["model"] and clean_text(chosen["model"])
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *place, **more: _say(_as_warning(str(message)))
        try:
            report = train(
                gold,
                method,
                output,
                progress=_say,
                settings=Settings(view=view, show_expected_answer=show_expected_answer),
                replies=shared.replies_path() if chosen["model"] else None,
                **chosen,
            )
        except (ValueError, ModelError) as failure:
            raise Refusal(harmless(str(failure).removeprefix("error: "))) from None
    for line in report.lines():
        click.echo(harmless(line))


def _as_warning(text: str) -> str:
    return f"warning: {text.removeprefix('warning: ')}"


def _say(line: str) -> None:
    click.echo(harmless(line), err=True)
