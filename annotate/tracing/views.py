from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.projects.access import Needs, project_page
from annotate.projects.forms import cleaned, refusals_on
from annotate.projects.models import Member
from annotate.tracing import endpoint, queries, services, tokens
from annotate.tracing.forms import SendingTokenForm, TraceFilter

_PAGE = 20


@project_page(Needs.ADMIN, "GET POST")
def traces(request: HttpRequest, member: Member) -> HttpResponse:
    project, created, secret = member.project, None, ""
    state = cleaned(TraceFilter(request.GET))["state"]
    form = SendingTokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            created, secret = tokens.create_token(member, form.cleaned_data["name"])
            form = SendingTokenForm()
    counts = queries.counts_of(project)
    context = {
        "endpoint": endpoint.address(request, project),
        "form": form,
        "created": created,
        "secret": secret,
        "tokens": project.sending_tokens.all(),
        "options": queries.options_of(project),
        "state": state,
        "counts": counts,
        "total": sum(counts.values()),
        "page": Paginator(queries.traces_of(project, state), _PAGE).get_page(
            request.GET.get("page")
        ),
        "quiet": settings.TRACE_QUIET.total_seconds(),
        "wait": settings.TRACE_WAIT.total_seconds(),
        "days": settings.SPANS_KEPT.days,
        "refused_days": settings.REFUSED_SPANS_KEPT.days,
    }
    return render(request, "tracing/traces.html", context)


@project_page(Needs.ADMIN, "POST", when_archived=True)
def revoke_token(request: HttpRequest, member: Member, token_id: int) -> HttpResponse:
    token = tokens.revoke_token(member, token_id)
    messages.success(request, f"The token “{token.name}” is revoked.")
    return redirect("traces", member.project.slug)


@project_page(Needs.ADMIN, "POST")
def masking(request: HttpRequest, member: Member) -> HttpResponse:
    mask = "mask_credentials" in request.POST
    services.set_masking(member, mask)
    messages.success(request, f"Credentials are {'' if mask else 'not '}masked in new logs.")
    return redirect("traces", member.project.slug)


@project_page(Needs.ADMIN, "GET POST")
def trace(request: HttpRequest, member: Member, trace_id: str) -> HttpResponse:
    if request.method == "GET":
        context = {"trace": queries.trace_of(member.project, trace_id)}
        return render(request, "tracing/trace.html", context)
    if "remove" not in request.POST:
        return redirect(services.try_again(member, trace_id))
    services.remove_trace(member, trace_id)
    messages.success(request, "The trace is removed, with its spans and logs.")
    return redirect("traces", member.project.slug)
