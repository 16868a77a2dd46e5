"""Showing someone what a rule finds. A job does the finding."""

from collections.abc import Sequence

from annotate.labeling import blindness
from annotate.projects.access import Needs, require
from annotate.projects.models import Member
from annotate.rules import counting
from annotate.rules.counting import RuleHit, Trial
from annotate.rules.models import ProjectRule, Sighting
from annotate.runs import bases, reports

KIND = "rule"
WHAT = "rule hits and gold"


def basis_for(member: Member, key: str | None) -> bases.Basis:
    return bases.named(member.project, key) if key else bases.offered(member.project)[0]


def ask(
    member: Member, stored: ProjectRule, basis: bases.Basis
) -> tuple[reports.Dated, Trial | None]:
    """An old trial stands in for a new one, unless it is of another revision or tells too much."""
    require(member, Needs.REVIEWER)
    withheld = counting.withheld_from(member)
    dated = reports.ask(
        member.project,
        KIND,
        reports.inputs(basis, (), stored.revision, sorted(withheld)),
        rule_id=stored.pk,
        against=basis.key,
        blind_member=member.pk if withheld else None,
    )
    trial = Trial.model_validate_json(dated.content) if dated.content else None
    fits = trial and trial.figures.revision == stored.revision and withheld <= trial.withheld
    return dated, trial if fits else None


def show(member: Member, stored: ProjectRule, trial: Trial, hits: Sequence[RuleHit]) -> bool:
    """Call it before they see these hits. Says whether they may now switch the rule on."""
    logs = member.project.logs.filter(pk__in={hit.log_number for hit in hits})
    blindness.reveal(member, logs, what=WHAT)
    if not trial.figures.logs:
        return False
    Sighting.objects.get_or_create(rule=stored, member=member, revision=trial.figures.revision)
    return True
