"""Whom a label sheet means. Our own exports name people by pseudonym, and those are kept."""

import re
from collections.abc import Iterable

from annotate.labeling.models import SUBMITTED
from annotate.projects import members
from annotate.projects.models import Member, Project, Role

_PSEUDONYM = re.compile("A(0[1-9]|[1-9][0-9]{1,8})")


def authors_named(project: Project, names: Iterable[str]) -> dict[str, Member]:
    """A name that is the pseudonym of someone who has labels here means them. Hold the lock."""
    names = list(dict.fromkeys(names))
    known = {name.casefold() for name in project.members.values_list("name", flat=True)}
    pseudonyms = [n for n in names if _PSEUDONYM.fullmatch(n) and n.casefold() not in known]
    found = {name: _under_pseudonym(project, name) for name in pseudonyms}
    return found | members.members_named(project, (name for name in names if name not in found))


def _under_pseudonym(project: Project, pseudonym: str) -> Member:
    holder = project.members.filter(pseudonym=pseudonym).first()
    if holder and holder.annotations.filter(SUBMITTED).exists():
        return holder
    if holder:  # no gold carries theirs yet, so they can have another
        project.members.filter(pk=holder.pk).update(pseudonym=members.new_pseudonym(project))
    return project.members.create(name=pseudonym, pseudonym=pseudonym, role=Role.ANNOTATOR)
