"""The report of one run against one basis: how a job makes it, and how a page asks for it."""

from itertools import chain

from annotate.comparison.one_log import why_no_gold
from annotate.jobs.running import Progress
from annotate.projects.models import Project
from annotate.runs import bases, queries, reports, samples
from annotate.runs.models import Run
from annotate.runs.withholding import Behind
from attribution.comparison import RunComparison, compare_run
from attribution.comparison.one_log import run_on
from attribution.comparison.whole_run import tally

KIND = "comparison"


class Counted(RunComparison):
    numbers: dict[str, int]
    """Each log's row number, by its id, in the order of the project."""
    few: tuple[int, ...]


def basis_of(run: Run, key: str | None) -> bases.Basis:
    queries.require_contender(run)
    return bases.named(run.project, key or run.against)


def ask(run: Run, basis: bases.Basis) -> tuple[Counted | None, reports.Dated]:
    inputs = reports.inputs(basis, [run])
    dated = reports.ask(run.project, KIND, inputs, run_id=run.pk, against=basis.key)
    return Counted.model_validate_json(dated.content) if dated.content else None, dated


def count(project: Project, progress: Progress, run_id: int, against: str) -> Counted:
    run, basis = queries.run_of(project, run_id), bases.named(project, against)
    gold = basis.outlines(run.split, progress)
    tries = dict(samples.by_log(run))
    found = compare_run(gold, tries)
    tallies = {each.log: each for each in found.tallies}
    covered = project.logs.filter(split=run.split) if run.split else project.logs.all()
    numbers = {}
    for row in covered.defer("task", "details").order_by("pk"):
        if row.name not in tallies and not row.retired:
            named = run_on("", tries.get(row.name, ()), row.step_count, None)
            tallies[row.name] = tally(row.name, row.step_count, named, why_no_gold(row, basis))
        if row.name in tallies:
            numbers[row.name] = row.pk
    return Counted(
        logs=found.logs,
        unanswered=found.unanswered,
        left_out=basis.left_out(run.split) | found.left_out,
        findings=found.findings,
        tallies=tuple(tallies[name] for name in numbers),
        numbers=numbers,
        few=Behind(basis.logs(run.split), gold).few(chain(*tries.values())),
    )
