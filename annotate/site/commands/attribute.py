"""rashomon attribute"""

import sys
from io import BytesIO
from math import isnan
from pathlib import Path
from typing import Any

import click

from annotate.refusals import Refusal
from annotate.site.commands import attribute_messages as say
from annotate.site.commands import method_arguments as shared
from annotate.site.commands.arguments import (
    INPUT_PATH,
    log_format_option,
    mask_option,
    only_failed_option,
    paths_argument,
)
from annotate.site.commands.convert import logs_in
from annotate.site.commands.delivering import deliver_file, require_room
from annotate.site.commands.diagnosis import diagnosis
from annotate.site.commands.reporting import harmless, report
from attribution.batches.batch import PARALLEL, Batch
from attribution.batches.plan import Plan
from attribution.formats import Limits, Problem, clean_text, dump_line
from attribution.formats.sifting import Sieve
from attribution.labels import Prediction
from attribution.llm import connect
from attribution.llm.allowance import Allowance
from attribution.llm.reply_file import ReplyFile
from attribution.logs import Log
from attribution.methods import METHODS, Settings
from attribution.methods.registry import equipped
from attribution.methods.rules import load_rules

_INTERRUPTED = 130


@click.command("attribute", epilog=shared.listing({n: m.options for n, m in METHODS.items()}))
@paths_argument
@click.option("--method", required=True, type=click.Choice(list(METHODS)), help="How to look.")
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="PROVIDER:NAME",
    help="openai:NAME or anthropic:NAME. Repeat it for an ensemble.",
)
@shared.base_url_option
@click.option("--weights", metavar="DIR", type=INPUT_PATH, help="What `rashomon train` wrote.")
@click.option("--rules", metavar="FILE", type=INPUT_PATH, help="Your own, for the rules method.")
@shared.options_option
@click.option(
    "--html",
    metavar="FILE",
    type=click.Path(path_type=Path, readable=False),
    help="Also write the diagnoses as one self-contained page.",
)
@click.option(
    "--samples",
    type=click.IntRange(1, 1000),
    help="Tries on each log by each model. By default 3 for sampling, and 1 otherwise.",
)
@click.option("--temperature", type=click.FloatRange(0, 2), help="By default, the provider's.")
@shared.view_option
@shared.expected_answer_option
@click.option(
    "--category", "categories", multiple=True, help="Repeat it to replace MP-Bench's nine."
)
@shared.context_option
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=300,
    help="Seconds to wait for a reply. By default 300.",
)
@click.option(
    "--parallel",
    type=click.IntRange(1, 256),
    default=PARALLEL,
    help=f"Calls at once. By default {PARALLEL}.",
)
@click.option(
    "--calls-a-minute", type=click.FloatRange(0, min_open=True), help="Start no more than this."
)
@shared.budget_calls_option
@shared.budget_tokens_option
@click.option("--estimate", is_flag=True, help="Give the estimate, and call no model.")
@click.option("--retry-failed", is_flag=True, help="Ask again where a stored reply is unusable.")
@click.option("--fresh", is_flag=True, help="Discard this run's stored replies, and pay anew.")
@log_format_option
@only_failed_option
@mask_option
def command(paths: tuple[Path, ...], log_format: str | None, **chosen: Any) -> None:
    """Find the steps at which each log went wrong.

    Prints a diagnosis on a terminal, and predictions as JSON Lines in a pipe. Replies are stored
    as they come, so the same command resumes without paying twice.
    """
    if html := chosen["html"]:
        _require_writable(html)
    try:
        logs, refused = _read(
            paths, log_format, Sieve(chosen["only_failed"], chosen["mask_credentials"])
        )
        plan = _plan(logs, chosen)
        limits = {
            name: chosen[name] for name in ("budget_calls", "budget_tokens", "calls_a_minute")
        }
        allowance = Allowance(**limits)
    except ValueError as failure:
        raise Refusal(harmless(str(failure))) from None
    say.estimate(plan, allowance)
    if not chosen["estimate"]:
        replies = _replies(plan, fresh=chosen["fresh"]) if plan.method.takes_model else None
        parallel, retry_failed = chosen["parallel"], chosen["retry_failed"]
        _run(Batch(plan, allowance, replies, parallel=parallel, retry_failed=retry_failed), html)
    if refused:
        sys.exit(1)


def _read(paths: tuple[Path, ...], log_format: str | None, sieve: Sieve) -> tuple[list[Log], bool]:
    logs, refused = [], False
    for item in logs_in(paths, log_format, Limits.from_environment(), sieve):
        if isinstance(item, Problem):
            report(item)
            refused = refused or item.severity == "error"
        else:
            logs.append(item)
    if not logs:
        raise Refusal("No log was read, so no model was called.")
    return logs, refused


def _plan(logs: list[Log], chosen: dict[str, Any]) -> Plan:
    if chosen["temperature"] is not None and isnan(chosen["temperature"]):
        raise ValueError("The temperature must be a number from 0 to 2.")
    method, options = equipped(chosen["method"], chosen["weights"]), chosen["options"]
    if chosen["rules"]:
        if method.name != "rules":
            raise ValueError(f"--rules is for the method rules, not for {method.name}.")
        options["custom"] = [rule.model_dump(mode="json") for rule in load_rules(chosen["rules"])]
    settings = Settings(
        options=options,
        view=chosen["view"],
        show_expected_answer=chosen["show_expected_answer"],
        temperature=chosen["temperature"],
        categories=tuple(map(clean_text, chosen["categories"])),
    )
    server = {name: chosen[name] for name in ("base_url", "context_tokens", "timeout")}
    models = [connect(clean_text(name), **server) for name in chosen["models"]]
    return Plan(logs, method, models, settings, chosen["samples"])


def _replies(plan: Plan, *, fresh: bool) -> ReplyFile:
    replies = ReplyFile(shared.replies_path())
    works = [attempt.work for attempt in plan.tries]
    if stored := replies.count(works):
        say.stored(stored, fresh=fresh)
    if fresh:
        replies.forget(works)
    return replies


def _run(batch: Batch, html: Path | None) -> None:
    on_terminal = sys.stdout.isatty()
    made: dict[str, list[Prediction]] = {}
    try:
        with say.progress(batch) as (watch, aside):

            def deliver(log: Log, samples: list[Prediction]) -> None:
                if html:
                    made[log.id] = samples
                if on_terminal:
                    with aside():
                        click.echo(diagnosis(log, samples, batch.plan.samples_a_log))
                else:
                    click.echo(b"".join(map(dump_line, samples)), nl=False)

            batch.run(deliver, watch, say.stopping)
    except KeyboardInterrupt:
        say.outcome(batch)
        click.echo(f"Interrupted. {say.RESUME}", err=True)
        sys.exit(_INTERRUPTED)
    say.outcome(batch)
    if html:
        _write_page(batch.plan, made, html)
    if batch.finished < len(batch.plan.tries):
        raise Refusal(f"{harmless(batch.hindrance)} {say.RESUME}")


def _require_writable(path: Path) -> None:
    """Before any call is paid for."""
    require_room(path, folder=False)
    if str(path) in ("-", "/dev/stdout"):
        raise Refusal("--html needs a file, since the predictions go to standard output.")
    if path.is_file() and path.stat().st_size and path.suffix.lower() not in (".html", ".htm"):
        raise Refusal(f"{path} is in the way, and is no page. Name a new file, or an .html one.")


def _write_page(plan: Plan, made: dict[str, list[Prediction]], path: Path) -> None:
    """Logs that the run did not reach are in it too, so that it never looks complete."""
    from annotate.diagnosis.report import html_report  # Django's templates are slow to import

    page = html_report([(log, made.get(log.id, [])) for log in plan.logs], plan.samples_a_log)
    deliver_file(BytesIO(page.encode()), path)
    click.echo(f"Wrote {harmless(str(path))}.", err=True)
