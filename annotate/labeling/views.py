from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotate.labeling import assignment, blindness, queries, slots
from annotate.labeling.models import Annotation, State
from annotate.labeling.reader import reader_context
from annotate.labeling.serializers import AnnotationSerializer
from annotate.logs import markup, reading, storage
from annotate.logs.queries import progress_of
from annotate.projects import guidelines
from annotate.projects.access import Needs, project_page, signed_in
from annotate.projects.models import Member
from annotate.projects.queries import offered_categories
from annotate.refusals import Conflict, NotFound, Refusal


@project_page(Needs.MEMBER)
def home(request: HttpRequest, member: Member) -> HttpResponse:
    context = {
        "mine": queries.own_totals(member),
        "has_open_draft": queries.has_open_draft(member),
        "has_open_logs": member.may_label and assignment.open_logs(member).exists(),
        "at_cap": slots.at_cap(member),
        "returned": assignment.returned_to(member).select_related("log"),
        "guidelines_changed": guidelines.has_news(member),
        "progress": progress_of(member.project) if member.is_staff else None,
        "has_logs": member.project.logs.filter(synthetic=False).exists(),
        "guidelines": markup.guidelines(member.project.guidelines),
        "categories": offered_categories(member.project),
    }
    return render(request, "labeling/home.html", context)


@project_page(Needs.MEMBER, "POST")
def next_log(request: HttpRequest, member: Member) -> HttpResponse:
    after = request.POST.get("after", "")
    if after.isdecimal() and len(after) < 20:
        done = _own(request, member, int(after))
        _acknowledge(request, member, done)
        if done.trial:
            rest = member.annotations.filter(trial=True, state=State.DRAFT, locked=False)
            following = rest.order_by("pk").first()
            return redirect(following or reverse("own-screening", args=[member.project.slug]))
        if done.history.count() > 1:
            return redirect("work", member.project.slug)
    slots.require_may_label(member)
    if guidelines.has_news(member):
        return redirect("guidelines-news", member.project.slug)
    try:
        annotation = assignment.next_annotation(member)
    except Conflict:
        return redirect(member.project)  # which says that it is paused
    if annotation is None:
        messages.info(request, "No log needs you right now.")
    return redirect(annotation or member.project)


@project_page(Needs.MEMBER)
def workspace(request: HttpRequest, member: Member, annotation_id: int) -> HttpResponse:
    annotation = _own(request, member, annotation_id)
    log = blindness.blind_copy(member, annotation.log)
    context = reader_context(member.project, annotation.log, log, annotation.position)
    context |= {"annotation": annotation, "state": AnnotationSerializer(annotation).data}
    return render(request, "labeling/workspace.html", context)


@project_page(Needs.MEMBER)
def own_work(request: HttpRequest, member: Member) -> HttpResponse:
    page = Paginator(queries.own_work(member), 50).get_page(request.GET.get("page"))
    return render(request, "labeling/work.html", {"page": page})


@project_page(Needs.STAFF)
def read_log(request: HttpRequest, member: Member, log_id: int) -> HttpResponse:
    row = blindness.readable_log(member, log_id)
    log = blindness.blind_copy(member, row)
    context = reader_context(member.project, row, log)
    return render(request, "labeling/log.html", context)


class _StepRange(forms.Form):
    start = forms.IntegerField(min_value=0, max_value=10**9)
    count = forms.IntegerField(min_value=1, max_value=200)
    whole = forms.BooleanField(required=False)


@project_page(Needs.MEMBER)
def steps(request: HttpRequest, member: Member, log_id: int) -> HttpResponse:
    """The formatting that the page came without and, if asked, the whole text of cut steps."""
    log = blindness.readable_log(member, log_id)
    asked = _StepRange(request.GET)
    if not asked.is_valid():
        raise Refusal("Give start, and a count of 1 to 200 steps.")
    start, count, whole = (asked.cleaned_data[name] for name in ("start", "count", "whole"))
    found = [
        {"html": reading.formatted(step), "text": reading.raw_text(step) if whole else None}
        for step in storage.load_steps(log, start, start + count)
    ]
    return JsonResponse({"steps": found}, json_dumps_params={"ensure_ascii": False})


def _own(request: HttpRequest, member: Member, annotation_id: int) -> Annotation:
    annotation = blindness.own_annotation(signed_in(request), annotation_id)
    if annotation.member != member:
        raise NotFound("You have no such annotation.")
    return annotation


def _acknowledge(request: HttpRequest, member: Member, done: Annotation) -> None:
    if done.state == State.SKIPPED:
        messages.info(request, f"You skipped {done.log.name}.")
    elif done.state == State.SUBMITTED:
        results = reverse("log-results", args=[member.project.slug, done.log_id])
        link = results if member.is_staff and not done.trial else ""
        messages.success(request, f"You submitted {done.log.name}.", extra_tags=link)
