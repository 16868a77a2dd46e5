from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotate.labeling import steering
from annotate.labeling.holders import holders_of, with_person
from annotate.logs.forms import LogFilter
from annotate.logs.models import Log
from annotate.logs.queries import log_of, search_logs
from annotate.logs.views import listing
from annotate.projects.access import Needs, project_page
from annotate.projects.forms import TypedField, cleaned
from annotate.projects.models import Member
from annotate.projects.queries import member_of
from annotate.refusals import Conflict
from attribution.counting import counted

_ACTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "high": ("Give high priority", {"priority": 1}),
    "normal": ("Give normal priority", {"priority": 0}),
    "low": ("Give low priority", {"priority": -1}),
    "extra": ("Ask for an extra opinion", {"extra_opinions": 1}),
    "no-extra": ("Withdraw open extra opinions", {"extra_opinions": 0}),
    "retire": ("Retire", {"retired": True}),
    "restore": ("Restore", {"retired": False}),
}
_MOST_ASSIGNED = 200
_REFUSALS_SHOWN = 3


class _Bulk(forms.Form):
    action = forms.RegexField(f"^({'|'.join(_ACTIONS)}|assign-[0-9]{{1,18}})$")
    everything = forms.BooleanField(required=False)


class _Release(forms.Form):
    log = forms.IntegerField(min_value=1, max_value=10**18)


class _LeaveOut(forms.Form):
    left_out = forms.BooleanField(required=False)
    reason = TypedField()


@project_page(Needs.ADMIN, "GET POST")
def assignment(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        _apply(request, member)
        return redirect(request.get_full_path())
    context = listing(request, member, with_person(request.GET.get("who", "")))
    holders = holders_of(context["page"])
    people = member.project.members.filter(user__isnull=False).order_by("name")
    context |= {
        "rows": [(log, holders[log.pk]) for log in context["page"]],
        "actions": {name: label for name, (label, _) in _ACTIONS.items()},
        "people": people,
        "labellers": [each for each in people if each.may_label],
    }
    return render(request, "labeling/assignment.html", context)


@project_page(Needs.ADMIN, "POST")
def release(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    other = member_of(member.project, member_id)
    log = log_of(member.project, cleaned(_Release(request.POST))["log"])
    try:
        steering.release(member, other, log)
    except Conflict as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, f"{log.name} is released. The draft of {other.name} is kept.")
    return redirect(reverse("assignment", args=[member.project.slug], query=request.GET))


@project_page(Needs.ADMIN, "POST")
def leave_out(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    other = member_of(member.project, member_id)
    other = steering.leave_out(member, other, **cleaned(_LeaveOut(request.POST)))
    outcome = "are left out of the gold" if other.left_out else "count again"
    messages.success(request, f"The labels of {other.name} {outcome}.")
    return redirect("member", member.project.slug, other.pk)


def _apply(request: HttpRequest, member: Member) -> None:
    asked = cleaned(_Bulk(request.POST))
    if asked["everything"]:
        logs = search_logs(member.project, **cleaned(LogFilter(request.GET)))
        logs = logs.filter(with_person(request.GET.get("who", "")))
        if asked["action"] == "restore":
            logs = logs.filter(synthetic=False)
    else:
        ticked = [pk for pk in request.POST.getlist("log") if pk.isdecimal() and len(pk) < 19]
        logs = member.project.logs.filter(pk__in=ticked[:1000])
    if not logs.exists():
        messages.error(request, "Tick at least one log first.")
    elif asked["action"] in _ACTIONS:
        label, change = _ACTIONS[asked["action"]]
        done = steering.steer_logs(member, logs, **change)
        messages.success(request, f"{label}: done for {counted(done, 'log')}.")
    else:
        other = member_of(member.project, int(asked["action"].removeprefix("assign-")))
        _assign(request, member, other, logs)


def _assign(request: HttpRequest, member: Member, other: Member, logs: QuerySet[Log]) -> None:
    chosen = list(logs.order_by("pk").only("pk")[: _MOST_ASSIGNED + 1])
    if len(chosen) > _MOST_ASSIGNED:
        messages.error(request, f"Assign at most {_MOST_ASSIGNED} logs at a time.")
        return
    refused = []
    for log in chosen:
        try:
            steering.assign(member, other, log)
        except Conflict as refusal:
            refused.append(refusal.message)
    if done := len(chosen) - len(refused):
        messages.success(request, f"Assigned to {other.name}: {done} of {len(chosen)}.")
    causes = list(dict.fromkeys(refused))
    if causes:
        more = " There are other causes too." if len(causes) > _REFUSALS_SHOWN else ""
        shown = " ".join(causes[:_REFUSALS_SHOWN])
        messages.error(request, f"Not assigned: {len(refused)} of {len(chosen)}. {shown}{more}")
