"""rashomon merge"""

import click

from annotate.refusals import Refusal
from annotate.site.commands.progress import progress_bar
from annotate.site.startup import start


@click.command("merge")
@click.argument("project")
def command(project: str) -> None:
    """Have the merge model merge every text that it has not had yet."""
    start()
    from annotate.gold.merges import merge_log, merge_model
    from annotate.projects.queries import named_project
    from attribution.llm import ModelError

    logs = named_project(project).logs.filter(submitted__gt=1).order_by("pk")
    model = merge_model()
    if model is None:
        raise Refusal("No merge model is set. Set RASHOMON_MERGE_MODEL, such as openai:NAME.")
    log_ids = list(logs.values_list("pk", flat=True))
    merged = verbatim = calls = tokens = 0
    try:
        with progress_bar("Merging") as watch:
            for done, log_id in enumerate(log_ids):
                watch(done / len(log_ids))
                for result in merge_log(logs.get(pk=log_id), model):
                    merged += result.step.merge.method == "model"
                    verbatim += result.step.merge.method != "model"
                    calls += result.calls
                    tokens += result.input_tokens + result.output_tokens
    except ModelError as error:
        raise Refusal(f"{error} What was merged is kept; run this again to go on.") from None
    finally:
        click.echo(
            f"Steps merged: {merged:,}. Kept verbatim: {verbatim:,}. "
            f"Calls: {calls:,}. Tokens: {tokens:,}."
        )
