"""What the judge thinks of a run, as totals that name no log."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Count, Max

from annotate.gold.models import Decision, MergedText
from annotate.jobs.running import Progress
from annotate.judging import docket
from annotate.judging.models import Judging
from annotate.runs.bases import Basis
from annotate.runs.models import Run
from attribution.scoring.judge import PROMPT_VERSION, Aspect, mean_scores
from attribution.values import Statistic, Value

COVERS = (
    "It covers only the steps that both the run and the people marked, "
    "so different runs are judged on different steps."
)
OWN_MODEL = "The judge is the run’s own model, and a model may favour its own writing."


class Extent(Value):
    steps: int
    logs: int


class Opinion(Value):
    """A model's opinion, from 1 to 10. Show it with its `caveats`."""

    judge: str
    prompt_version: str
    own_model: bool
    reason: Statistic
    ideal_action: Statistic
    overall: Statistic
    rests_on: dict[Aspect, Extent]
    steps: int
    """Those that both the run and the people marked: the sum of the next five."""
    scored: int
    missing: int
    """The judge gave no usable reply."""
    changed: int
    """A text has changed since it was judged, so its verdict is not counted."""
    waiting: int
    not_applicable: int
    """The two sides have neither a reason nor an ideal action to compare."""
    shortened: int
    """Scored steps whose surroundings were shortened to fit the judge."""
    finished: bool
    out_of_date: bool
    caveats: tuple[str, ...]


def judging_of(run: Run) -> Judging | None:
    return Judging.objects.select_related("job").filter(run=run).first()


def opinion_of(
    run: Run, basis: Basis, split: str = "", progress: Progress = lambda fraction: None
) -> Opinion | None:
    """None if nobody has had the run judged. It reads whole logs, so call it from a job."""
    if (judging := judging_of(run)) is None:
        return None
    standings: Counter[docket.Standing] = Counter()
    applying: set[Aspect] = set()
    scored, shortened = [], 0
    logs = docket.logs_of(run, basis, split)
    for entry in docket.entries(run, judging.judge, basis, logs, progress):
        standings[entry.standing] += 1
        applying.update(entry.case.aspects)
        if entry.verdict and entry.standing == "scored":
            scored.append((entry.case.log, entry.verdict.scores))
            shortened += entry.verdict.shortened
    means, own_model = mean_scores(scored), is_own_model(run, judging.judge)
    unfit = Statistic.undefined("no step has this text from both the run and the people")
    scores = {name: mean.score if name in applying else unfit for name, mean in means.items()}
    return Opinion(
        judge=judging.judge,
        prompt_version=PROMPT_VERSION,
        own_model=own_model,
        reason=scores["reason"],
        ideal_action=scores["ideal_action"],
        overall=scores["overall"],
        rests_on={name: Extent(steps=mean.steps, logs=mean.logs) for name, mean in means.items()},
        steps=standings.total(),
        scored=len(scored),
        missing=standings["missing"],
        changed=standings["out_of_date"],
        waiting=standings["waiting"],
        not_applicable=standings["not_applicable"],
        shortened=shortened,
        finished=not standings["waiting"],
        out_of_date=bool(standings["out_of_date"]),
        caveats=caveats(run, judging.judge),
    )


def caveats(run: Run, judge: str) -> tuple[str, ...]:
    always = (f"This is the opinion of a model, {judge}, and no person’s.", COVERS)
    return (*always, OWN_MODEL) if is_own_model(run, judge) else always


def is_own_model(run: Run, judge: str) -> bool:
    """A run that was brought may name its model without a provider, or in another case."""
    names = {judge.casefold(), judge.partition(":")[2].casefold()}
    own = [name.strip().casefold() for name in run.model.split(",") if name.strip()]
    return any(name in names or name.partition(":")[2] in names for name in own)


def version(runs: Iterable[Run]) -> object:
    """Changes whenever an opinion of these runs may have, beyond what `reports.inputs` sees."""
    runs = list(runs)
    judgings = Judging.objects.select_related("job").filter(run__in=runs).order_by("pk")
    states = [(each.pk, each.round, each.under_way) for each in judgings]
    return [states, texts_version(runs[0].project_id)] if states else None


def texts_version(project_id: int) -> object:
    """A merge or a reviewer's edit changes the gold's texts without changing a vote."""
    tables = (MergedText, Decision)
    rows = [table.objects.filter(log__project=project_id) for table in tables]
    return [PROMPT_VERSION, *(each.aggregate(n=Count("pk"), last=Max("pk")) for each in rows)]
