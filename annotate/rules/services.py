"""Writing, switching and deleting a project's rules."""

from django.db import transaction
from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from annotate.projects import audit, members
from annotate.projects.access import Needs, require
from annotate.projects.models import Member, Topic
from annotate.refusals import Conflict, Invalid
from annotate.rules import queries, trials
from annotate.rules.models import ProjectRule
from annotate.runs.models import Report
from attribution.counting import counted
from attribution.formats import clean_text
from attribution.methods.rules import Rule, files
from attribution.methods.rules.method import BUILT_IN
from attribution.methods.rules.rule import MOST_RULES


class Overtaken(Conflict):
    code = "stale"

    def __init__(self, revision: int) -> None:
        super().__init__("Someone changed this rule since you opened it.", revision=revision)


@transaction.atomic
def create(member: Member, rule: Rule) -> ProjectRule:
    _take_turn(member)
    if member.project.rules.count() >= MOST_RULES:
        raise Conflict(f"A project has at most {MOST_RULES} rules. Delete one first.")
    _require_storable(rule.model_dump())
    _require_free_name(member, rule.name)
    _record(member, f"Wrote the rule {rule.name}.")
    return member.project.rules.create(name=rule.name, definition=rule.model_dump_json())


@transaction.atomic
def change(member: Member, rule_id: int, rule: Rule, revision: int) -> ProjectRule:
    """`revision` is the one that was edited. A change switches the rule off."""
    _take_turn(member)
    stored = queries.rule_of(member.project, rule_id)
    if rule == stored.rule:
        return stored
    if revision != stored.revision:
        raise Overtaken(stored.revision)
    _require_storable(rule.model_dump())
    _require_free_name(member, rule.name, but=stored.pk)
    renamed = f", now {rule.name}" if rule.name != stored.name else ""
    off = ", which switched it off" if stored.on else ""
    _record(member, f"Changed the rule {stored.name}{renamed}{off}.")
    stored.name, stored.definition = rule.name, rule.model_dump_json()
    stored.revision, stored.on, stored.changed_at = revision + 1, False, timezone.now()
    stored.save()
    return stored


@transaction.atomic
def switch(member: Member, rule_id: int, *, on: bool) -> ProjectRule:
    _take_turn(member)
    stored = queries.rule_of(member.project, rule_id)
    if on != stored.on:
        if on and not stored.sightings.filter(member=member, revision=stored.revision).exists():
            raise Conflict(
                "See this rule’s hits and precision, as it now is, before you switch it on.",
                code="not_seen",
            )
        stored.on = on
        stored.save(update_fields=["on"])
        _record(member, f"Switched the rule {stored.name} {'on' if on else 'off'}.")
    return stored


@transaction.atomic
def delete(member: Member, rule_id: int) -> None:
    """Runs that applied it keep their own copy."""
    _take_turn(member)
    stored = queries.rule_of(member.project, rule_id)
    _record(member, f"Deleted the rule {stored.name}.", Topic.DELETIONS)
    tried = Report.objects.filter(project=member.project, kind=trials.KIND)
    tried.filter(arguments__rule_id=stored.pk).delete()
    stored.delete()


def download(member: Member, rule_id: int | None = None) -> HttpResponse:
    """One rule, or all that are switched on, as the file that `--rules` reads."""
    require(member, Needs.REVIEWER)
    project = member.project
    one = None if rule_id is None else queries.rule_of(project, rule_id)
    rules = [one.rule] if one else queries.switched_on(project)
    what = f"the rule {one.name}" if one else counted(len(rules), "rule")
    _record(member, f"Downloaded {what}.", Topic.DOWNLOADS)
    headers = {"Content-Disposition": content_disposition_header(True, "rules.json")}
    return HttpResponse(files.dumps(rules), content_type="application/json", headers=headers)


def _take_turn(member: Member) -> None:
    require(member, Needs.REVIEWER)
    members.lock(member.project)


def _require_free_name(member: Member, name: str, but: int = 0) -> None:
    if name != clean_text(name) or len(name.splitlines()) > 1:
        raise Invalid("name", "A name is one line of text.")
    others = member.project.rules.exclude(pk=but).values_list("name", flat=True)
    if name.casefold() in map(str.casefold, (*others, *(rule.name for rule in BUILT_IN))):
        raise Invalid("name", "Another rule has this name.")


def _require_storable(value: object, place: str = "") -> None:
    """A run keeps its rules in a JSON column, where PostgreSQL refuses a NUL."""
    if isinstance(value, dict):
        for name, each in value.items():
            _require_storable(each, f"{place}.{name}".lstrip("."))
    elif any("\0" in str(each) for each in (value if isinstance(value, tuple) else [value])):
        raise Invalid(place, f"{place}: It holds a NUL character. Take that out.")


def _record(member: Member, text: str, topic: Topic = Topic.SETTINGS) -> None:
    audit.record(topic, member.user, member.project, text)
