from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from annotate.projects import forms, members, queries, services
from annotate.projects.access import Needs, project_page, signed_in
from annotate.projects.models import Member
from annotate.refusals import Conflict, Forbidden


@require_safe
def project_list(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    roles = dict(user.memberships.filter(removed=False).values_list("project", "role"))
    context = {
        "projects": [(each, roles.get(each.pk, "admin")) for each in queries.projects_of(user)],
        "may_create": queries.may_create_projects(user),
    }
    return render(request, "projects/list.html", context)


@require_http_methods(["GET", "POST"])
def new_project(request: HttpRequest) -> HttpResponse:
    if not queries.may_create_projects(signed_in(request)):
        raise Forbidden("Only an admin can create a project.")
    form = forms.NewProjectForm(request.POST or None)
    if form.is_valid():
        with forms.refusals_on(form):
            return redirect(
                services.create_project(creator=signed_in(request), **form.cleaned_data)
            )
    return render(request, "projects/new.html", {"form": form})


@project_page(Needs.ADMIN, "GET POST")
def project_settings(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = forms.SettingsForm(request.POST or None, initial=forms.SettingsForm.initial_for(project))
    if form.is_valid():
        with forms.refusals_on(form):
            services.update_project(project, by=member.user, **form.changes())
            messages.success(request, "The settings are saved.")
            return redirect("settings", project.slug)
    return render(request, "projects/settings.html", {"form": form})


@project_page(Needs.ADMIN, "GET POST")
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


@project_page(Needs.ADMIN, "POST")
def change_member(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    other = queries.member_of(member.project, member_id)
    form = forms.MemberForm(request.POST)
    try:
        if "remove" in request.POST:
            other = members.change_member(other, by=member.user, removed=True)
            messages.success(request, f"{other.name} is removed. Their labels stay.")
        elif form.is_valid():
            other = members.change_member(other, by=member.user, removed=False, **form.cleaned_data)
            can = "can" if other.screened else "cannot"
            messages.success(request, f"{other.name}'s role is {other.role}, and they {can} label.")
        else:
            messages.error(request, "Choose one of the four roles.")
    except Conflict as refusal:
        messages.error(request, refusal.message)
    if other == member and (other.removed or not other.is_admin):
        return redirect("projects")
    return redirect("members", member.project.slug)
