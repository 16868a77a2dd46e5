"""The pages on which an admin manages people."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.projects import forms, members, queries
from annotate.projects.access import Needs, project_page
from annotate.projects.models import Member, Role
from annotate.refusals import Conflict


@project_page(Needs.ADMIN, "GET POST", when_archived=True)
def member_list(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = forms.NewMemberForm(request.POST or None)
    if form.is_valid():
        from_sheets = set(project.members.filter(user=None).values_list("pk", flat=True))
        with forms.refusals_on(form):
            added = members.enrol(project, by=member.user, **form.cleaned_data)
            messages.success(request, f"{added.name} is a member, as {added.pseudonym}.")
            if added.pk in from_sheets:
                messages.info(request, f"The imported labels of {added.name} are now theirs.")
            return redirect("members", project.slug)
    context = {"form": form, "members": project.members.order_by("removed", "pk")}
    return render(request, "projects/members.html", context)


@project_page(Needs.ADMIN, "GET POST", when_archived=True)
def one_member(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    other = queries.member_of(member.project, member_id)
    if request.method == "GET":
        return render(request, "projects/member.html", {"other": other, "roles": Role.choices})
    form = forms.MemberChangeForm(request.POST)
    if not form.is_valid():
        messages.error(request, forms.complaints(form))
        return redirect(request.path)
    try:
        other = members.change_member(other, by=member.user, **form.changes())
    except Conflict as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, _outcome(other, form.changes()))
    return redirect("projects" if other == member and not other.is_admin else request.path)


def _outcome(member: Member, changes: dict[str, Any]) -> str:
    deeds = {
        "removed": ("is back", "is removed"),
        "suspended": ("is reinstated", "is suspended"),
        "screened": ("needs screening again", "needs no screening"),
    }
    done = (texts[changes[name]] for name, texts in deeds.items() if changes[name] is not None)
    deed = next(done, f"has the role {member.role}")
    return f"{member.name} {deed}, and {'can' if member.may_label else 'cannot'} label."
