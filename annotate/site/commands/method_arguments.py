"""What `attribute` and `train` both take: a model's server, what it sees, and options."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, get_args, get_origin

import click
from pydantic import JsonValue

from annotate.site.home import home
from attribution.formats import clean_text
from attribution.llm.budget import SMALLEST_CONTEXT
from attribution.methods.settings import Options


def _pairs(
    context: click.Context, parameter: click.Parameter, given: tuple[str, ...]
) -> dict[str, JsonValue]:
    pairs: dict[str, JsonValue] = {}
    for each in given:
        name, equals, value = clean_text(each).partition("=")
        if not equals or not name:
            raise click.BadParameter(f"{each!r} is not NAME=VALUE.")
        if (name := name.replace("-", "_")) in pairs:
            raise click.BadParameter(f"{name!r} is given twice.")
        pairs[name] = value
    return pairs


options_option = click.option(
    "--option",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_pairs,
    help="One of the method's own options, which are listed below. Repeat it for more.",
)
base_url_option = click.option(
    "--base-url", metavar="URL", help="Another server, such as Ollama or llama.cpp."
)
view_option = click.option(
    "--view",
    type=click.Choice(["full", "outputs"]),
    default="full",
    help="full, the default, adds the agents' instructions, inputs and tool calls.",
)
expected_answer_option = click.option(
    "--show-expected-answer", is_flag=True, help="Tell the model the right answer."
)
context_option = click.option(
    "--context-tokens",
    type=click.IntRange(SMALLEST_CONTEXT, 10**8),
    help="The model's context. By default 128,000 at its provider, and 4,096 elsewhere.",
)
budget_calls_option = click.option(
    "--budget-calls", type=click.IntRange(0), help="Stop at this many new calls."
)
budget_tokens_option = click.option(
    "--budget-tokens",
    type=click.IntRange(0),
    help="Stop at this many new tokens, in and out. One reply at most goes beyond it.",
)


def listing(options: Mapping[str, type[Options]]) -> str:
    """For the end of a command's help. Click leaves a paragraph after \\b as it is."""
    paragraphs = []
    for method, own in options.items():
        lines = []
        for name, field in own.model_fields.items():
            if isinstance(field.default, tuple):  # a list has a flag of its own
                continue
            choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
            others = [str(choice) for choice in choices if choice != field.default]
            lines.append(f"  {name}={'|'.join([str(field.default).lower(), *others])}")
        if lines:
            paragraphs.append("\n".join(["\b", f"Options of {method}, defaults first:", *lines]))
    return "\n\n".join(paragraphs)


def replies_path() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "rashomon"
    return (home() if os.environ.get("RASHOMON_HOME") else cache) / "replies.sqlite3"
