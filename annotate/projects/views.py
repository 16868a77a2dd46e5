from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from annotate.projects import forms, queries, services
from annotate.projects.access import Needs, project_page, signed_in
from annotate.projects.models import Member
from annotate.refusals import Forbidden


@require_safe
def project_list(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    roles = {
        member.project_id: "suspended" if member.suspended else member.role
        for member in user.memberships.filter(removed=False)
    }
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


@project_page(Needs.ADMIN, "GET POST", when_archived=True)
def project_settings(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = forms.SettingsForm(request.POST or None, initial=forms.SettingsForm.initial_for(project))
    if form.is_valid():  # if archived, the service refuses, and the form keeps what was typed
        with forms.refusals_on(form):
            services.update_project(project, by=member.user, **form.changes())
            messages.success(request, "The settings are saved.")
            return redirect("settings", project.slug)
    return render(request, "projects/settings.html", {"form": form})


@project_page(Needs.ADMIN, "POST", when_archived=True)
def set_state(request: HttpRequest, member: Member) -> HttpResponse:
    asked = forms.cleaned(forms.StateForm(request.POST))
    services.update_project(member.project, by=member.user, state=asked["state"])
    messages.success(request, f"The project is {member.project.state}.")
    return redirect(asked["back"] or "settings", member.project.slug)


@project_page(Needs.ADMIN, "GET POST", when_archived=True)
def delete_project(request: HttpRequest, member: Member) -> HttpResponse:
    form = forms.DeleteForm(request.POST or None)
    if form.is_valid():
        with forms.refusals_on(form):
            services.delete_project(member.project, form.cleaned_data["name"], by=member.user)
            messages.success(request, f"{member.project.name} is deleted.")
            return redirect("projects")
    return render(request, "projects/delete.html", {"form": form})
