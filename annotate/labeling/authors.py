"""Whom a label sheet means. Our own exports name people by pseudonym, and those are kept."""

import re
from collections.abc import Iterable

from annotate.labeling.models import SUBMITTED
from annotate.projects import audit, members
from annotate.projects.models import Member, Project, Role, Topic, User
from annotate.refusals import Conflict

_PSEUDONYM = re.compile("A(0[1-9]|[1-9][0-9]{1,8})")


def authors_named(
    project: Project, names: Iterable[str], *, exported: bool, by: User | None
) -> dict[str, Member]:
    """A pseudonym that the gold here already carries means its holder. Hold the lock.

    `exported` says that the names are known to be pseudonyms, and never usernames.
    """
    names = list(dict.fromkeys(names))
    found = {}
    for name in filter(_PSEUDONYM.fullmatch, names):
        holder = project.members.filter(pseudonym=name).first()
        namesake = project.members.filter(name__iexact=name).exclude(pseudonym=name).first()
        fixed = holder is not None and (_in_the_gold(holder) or holder.name.upper() == name)
        if namesake and fixed != exported:
            raise Conflict(
                f"{name} is one member's name here and another's pseudonym, so it could mean "
                "either; import this into a new project"
            )
        if holder and fixed:
            found[name] = holder
        elif not namesake:
            found[name] = _take_over(project, name, holder, by)
    return found | members.members_named(project, (name for name in names if name not in found))


def _in_the_gold(member: Member) -> bool:
    return member.credited or member.annotations.filter(SUBMITTED).exists()


def _take_over(project: Project, pseudonym: str, holder: Member | None, by: User | None) -> Member:
    if holder:
        other = members.new_pseudonym(project)
        project.members.filter(pk=holder.pk).update(pseudonym=other)
        text = f"Changed the pseudonym of {holder.name} to {other}: an import needed {pseudonym}."
        audit.record(Topic.ROLES, by, project, text)
    return project.members.create(name=pseudonym, pseudonym=pseudonym, role=Role.ANNOTATOR)
