"""Scoring predictions against a project's gold as it stands."""

from collections.abc import Sequence

from django.conf import settings
from django.db.models import QuerySet

from annotate.gold import selection
from annotate.labeling import blindness
from annotate.logs.models import Log
from annotate.projects.models import Member
from annotate.refusals import Invalid, Refusal
from attribution.formats import InputFile, Problem, read_predictions
from attribution.labels import Prediction
from attribution.scoring import ScoreReport, ScoringError, score
from attribution.scoring.outlines import outline


class Scores(ScoreReport):
    left_out_annotators: dict[str, int]
    problems: tuple[Problem, ...]
    """What could not be read in the predictions, and so scores nothing."""


def score_runs(
    member: Member,
    files: Sequence[InputFile],
    *,
    split: str | None = None,
    min_annotators: int | None = None,
    confirmed: bool = False,
) -> Scores:
    read = {file.name: list(read_predictions(file, limits=settings.LIMITS)) for file in files}
    if len(read) < len(files):
        raise Invalid("files", "Each file names a run, so the files need different names.")
    problems = [item for items in read.values() for item in items if isinstance(item, Problem)]
    if errors := [str(problem) for problem in problems if problem.severity == "error"]:
        raise Invalid("files", "\n".join(errors))
    runs = {name: [p for p in items if isinstance(p, Prediction)] for name, items in read.items()}

    least = min_annotators or member.project.annotators_per_log
    logs = selection.exportable(member.project, least)
    if split is not None:
        logs = logs.filter(split__in=_spellings(logs, split))
    blindness.reveal(member, logs, confirmed=confirmed)
    gold = list(map(outline, selection.each_gold(blindness.revealed(member, logs), lambda _: None)))
    try:
        report = score(gold, runs, split=split)
    except ScoringError as error:
        raise Refusal(str(error)) from None
    chosen = member.project.logs.all()
    if split is not None:
        chosen = chosen.filter(split__in=_spellings(chosen, split))
    contents = selection.contents(member.project, chosen, least, len(gold))
    return Scores(
        **dict(report) | {"left_out": report.left_out | contents.left_out},
        left_out_annotators=contents.left_out_annotators,
        problems=tuple(problems),
    )


def _spellings(logs: QuerySet[Log], split: str) -> list[str]:
    splits = sorted(logs.values_list("split", flat=True).distinct())
    if found := [name for name in splits if name.casefold() == split.casefold()]:
        return found
    raise Invalid("split", f"The gold has no such split. Its splits are: {', '.join(splits)}.")
