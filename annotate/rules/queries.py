"""Finding a project's rules."""

from annotate.projects.models import Project
from annotate.refusals import NotFound
from annotate.rules.models import ProjectRule
from attribution.methods.rules import Rule


def switched_on(project: Project) -> list[Rule]:
    return [stored.rule for stored in project.rules.filter(on=True)]


def rule_of(project: Project, rule_id: int) -> ProjectRule:
    if stored := project.rules.filter(pk=rule_id).first():
        return stored
    raise NotFound("The project has no such rule.")
