"""One run beside the people, as a member may see it."""

from datetime import datetime

from pydantic import Field

from annotate.agreement.withholding import FEWEST_LOGS, WHY
from annotate.comparison.counting import Counted
from annotate.comparison.one_log import ComparedRun, describe
from annotate.labeling import blindness
from annotate.projects.models import Member
from annotate.runs.bases import Basis
from annotate.runs.models import Run
from annotate.runs.reports import Dated
from attribution.comparison.findings import Finding
from attribution.values import Value


class RunAgainstPeople(Value):
    run: ComparedRun
    against: str
    logs: int
    unanswered: int | None = Field(description="Of those, the logs with no prediction.")
    left_out: dict[str, int]
    left_out_annotators: dict[str, int]
    findings: dict[str, Finding] = Field(description="Empty where no log has a gold step.")
    withheld: str | None = Field(description="Why there are no findings, though there is gold.")
    as_of: datetime | None
    stale: bool = Field(description="Whether a newer count is under way, or has failed.")


def secret_logs(member: Member) -> set[int]:
    return set(
        member.project.logs.filter(blindness.secret_from(member)).values_list("pk", flat=True)
    )


def against_people(
    member: Member, run: Run, basis: Basis, counted: Counted, dated: Dated
) -> RunAgainstPeople:
    secret = secret_logs(member)
    # A log without gold is in no number, but one in which nobody marked a step is in a count.
    read = [counted.numbers[each.log] for each in counted.tallies if each.found is not None]
    blind = not secret.isdisjoint(read)
    too_few = not secret.isdisjoint(counted.few)
    findings = {name: _for_the_blind(f) if blind else f for name, f in counted.findings.items()}
    return RunAgainstPeople(
        run=describe(run),
        against=basis.key,
        logs=len(read) if too_few else counted.logs,
        unanswered=None if too_few else counted.unanswered,
        left_out=basis.left_out(run.split) if too_few else counted.left_out,
        left_out_annotators=basis.left_out_annotators(run.split),
        findings={} if too_few else findings,
        withheld=WHY if too_few else None,
        as_of=dated.as_of,
        stale=dated.stale,
    )


def _for_the_blind(finding: Finding) -> Finding:
    """Every small group goes, whichever logs it holds: which ones stayed would tell as much."""
    if 0 < finding.logs < FEWEST_LOGS:
        return Finding(sentence=f"The numbers are withheld. {WHY}")
    groups = tuple(group for group in finding.groups if group.rests_on >= FEWEST_LOGS)
    withheld = len(finding.groups) - len(groups)
    return finding.model_copy(update={"groups": groups, "withheld_groups": withheld})
