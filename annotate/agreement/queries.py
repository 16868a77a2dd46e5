"""A project's agreement, as a member may see it."""

from datetime import datetime
from functools import cache

from django.db.models import Q
from pydantic import Field

from annotate.agreement import snapshots, withholding
from annotate.agreement.log_sets import Packed
from annotate.agreement.models import Snapshot
from annotate.agreement.pictures.catalogue import charts_of_marks, charts_of_votes
from annotate.agreement.pictures.chart import Chart
from annotate.gold.selection import RETIRED
from annotate.jobs.models import JobState
from annotate.logs import census
from annotate.logs.queries import splits_of
from annotate.projects.models import Member, Project
from annotate.refusals import Conflict, Counting
from attribution.agreement import AgreementReport, Filters, measure_gold
from attribution.agreement.blame import Blame
from attribution.agreement.categories import CategoryUse
from attribution.agreement.project import TOO_FEW
from attribution.agreement.report import Totals


class DatedAgreement(Totals):
    categories: CategoryUse | None
    agents: tuple[Blame, ...] | None
    positions: tuple[Blame, ...] | None
    withheld: str | None = Field(description="Why those three are null.")
    withheld_agents: int = Field(description="Agents of so few logs that they are not listed.")
    left_out_annotators: dict[str, int]
    as_of: datetime | None
    stale: bool = Field(description="Whether there are submissions that it does not count yet.")
    error: str | None = Field(description="Why the last try to count them failed.")

    def require_counted(self) -> None:
        """Until the first count, its zeros stand in for numbers that are not known."""
        if self.stale and self.as_of is None:
            failed = Conflict(f"Counting failed. {self.error}", code="failed")
            raise failed if self.error else Counting()

    def charts(self) -> list[Chart]:
        if self.categories is None or self.agents is None or self.positions is None:
            return charts_of_votes(self)
        return charts_of_votes(self) + charts_of_marks(
            self.categories, self.agents, self.positions, self.withheld_agents
        )


def agreement_of(member: Member, filters: Filters) -> DatedAgreement:
    """The latest snapshot. It measures nothing, but asks for a job if that is behind."""
    project = member.project
    snapshot = snapshots.stored(project, filters) or Snapshot()
    now = census.shares(project).aggregate(
        real=census.total(where=Q(synthetic=False)),
        unused=census.total(where=Q(retired=True, synthetic=False)),
        versions=census.total("label_versions"),
    )
    stale = now["versions"] != snapshot.label_versions
    if stale and snapshots.needs_job(snapshot):
        snapshot = snapshots.ask_for(project, filters)
        stale = now["versions"] > snapshot.label_versions
    job = snapshot.job
    error = job.error if stale and job and job.state == JobState.FAILED else None
    if stale and snapshot.report is None and filters != Filters():
        raise Conflict(f"Counting failed. {error}", code="failed") if error else Counting()

    report = AgreementReport(**snapshot.report) if snapshot.report else _of_nothing()
    # Logs imported since the snapshot have no annotations, and are left out like the others.
    filtered = {why: n for why, n in report.left_out.items() if why not in (TOO_FEW, RETIRED)}
    rest = now["real"] - report.logs - sum(filtered.values())
    retired = min(now["unused"], rest)
    left_out = {TOO_FEW: rest - retired, **filtered, RETIRED: retired}
    return DatedAgreement.model_validate(
        dict(report)
        | _withhold(member, report, snapshot.log_ids)
        | {
            "filters": filters,
            "left_out": {why: logs for why, logs in left_out.items() if logs},
            "left_out_annotators": dict(sorted(snapshot.left_out_annotators.items())),
            "as_of": snapshot.made_at,
            "stale": stale,
            "error": error,
        }
    )


def choices(project: Project) -> dict[str, list[str]]:
    """What the filters offer: every speaker and every category, marked or not, by name."""
    unfiltered = project.snapshots.filter(key="").values_list("report__agents", flat=True)
    agents = [agent["name"] for agent in unfiltered.first() or ()]
    categories = project.categories.values_list("name", flat=True)
    return {
        "split": splits_of(project),
        "agent": sorted(agents, key=str.casefold),
        "category": sorted(categories, key=str.casefold),
    }


def _withhold(member: Member, report: AgreementReport, log_ids: Packed) -> dict[str, object]:
    common = [agent for agent in report.agents if agent.logs >= withholding.FEWEST_LOGS]
    rare, many = len(report.agents) - len(common), report.logs >= withholding.FEWEST_LOGS
    if (many and not rare) or not withholding.could_label(member, log_ids):
        return {"withheld": None, "withheld_agents": 0}
    if many:
        return {"agents": common, "withheld": None, "withheld_agents": rare}
    if report.filters.agent is not None or report.filters.category is not None:
        raise withholding.Withheld  # every number then says who was blamed, or for what
    hidden = dict.fromkeys(["categories", "agents", "positions"])
    return {**hidden, "withheld": withholding.WHY, "withheld_agents": 0}


@cache
def _of_nothing() -> AgreementReport:
    return measure_gold([])
