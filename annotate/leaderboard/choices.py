"""Which board someone means, and which runs are not on it."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import QuerySet

from annotate.logs.queries import splits_of
from annotate.projects.models import Project
from annotate.refusals import Invalid
from annotate.runs import bases
from annotate.runs.bases import Basis
from annotate.runs.models import SCORED, Run, RunState
from annotate.runs.services import known_split
from attribution.values import Value

_NOT_SCORED: dict[str, str] = {
    RunState.WORKING: "It is still working.",
    RunState.CHECKED: "It is waiting to be accepted.",
    RunState.FAILED: "It failed.",
}


class AbsentRun(Value):
    id: int
    name: str
    reason: str


@dataclass(frozen=True)
class Choice:
    basis: Basis
    split: str
    """Empty for all logs."""

    def absent(self) -> list[AbsentRun]:
        """Without the diagnoses of chosen logs, which nobody looks for here."""
        runs = self.basis.project.runs.filter(limited=False).order_by("pk")
        reasons = ((run, self._why_not(run)) for run in runs)
        return [AbsentRun(id=run.pk, name=run.name, reason=why) for run, why in reasons if why]

    def other_bases(self) -> list[Basis]:
        return bases.offered(self.basis.project, self.basis)

    def runs_by_split(self) -> dict[str, int]:
        project = self.basis.project
        made_for = Counter(_contending(project).values_list("split", flat=True))
        splits = (split for split in splits_of(project) if split)
        return {"": made_for[""]} | {split: made_for[split] + made_for[""] for split in splits}

    def _why_not(self, run: Run) -> str | None:
        if not run.scored:
            return _NOT_SCORED[run.state]
        if run.split not in ("", self.split):
            return f"It covers only the split {run.split}."
        return None


def choose(project: Project, against: str | None, split: str | None) -> Choice:
    """What is not given follows most of the runs. An empty split is given: it means all logs."""
    runs = list(_contending(project))
    if split is not None:
        split = known_split(project, split)
        runs = [run for run in runs if run.split in ("", split)] or runs
    basis = bases.named(project, against) if against else _usual_basis(project, runs)
    if split is None:
        made_for = [split for split, _ in Counter(run.split for run in runs).most_common()]
        filled = (split for split in made_for if basis.logs(split).exists())
        split = next(filled, made_for[0] if made_for else "")
    return Choice(basis, split)


def _contending(project: Project) -> QuerySet[Run]:
    return project.runs.filter(state__in=SCORED, limited=False).order_by("pk")


def _usual_basis(project: Project, runs: list[Run]) -> Basis:
    for key, _ in Counter(run.against for run in runs).most_common():
        try:
            return bases.named(project, key)
        except Invalid:
            continue
    return bases.offered(project)[0]
