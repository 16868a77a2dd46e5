"""The data of the reader's three views, which the page fetches when one is opened."""

import orjson
from django import forms
from django.http import HttpRequest, HttpResponse

from annotate.labeling import blindness
from annotate.logs.given import given_at
from annotate.logs.handoffs import flow_of
from annotate.logs.timeline import timeline_of
from annotate.projects.access import Needs, project_page
from annotate.projects.models import Member
from annotate.refusals import Refusal
from attribution.logs import Log


class _Asked(forms.Form):
    step = forms.IntegerField(min_value=0, required=False)
    before = forms.IntegerField(min_value=0, required=False)


@project_page(Needs.MEMBER)
def timeline(request: HttpRequest, member: Member, log_id: int) -> HttpResponse:
    return _reply(timeline_of(_log(member, log_id)))


@project_page(Needs.MEMBER)
def flow(request: HttpRequest, member: Member, log_id: int) -> HttpResponse:
    return _reply(flow_of(_log(member, log_id)))


@project_page(Needs.MEMBER)
def given(request: HttpRequest, member: Member, log_id: int) -> HttpResponse:
    log, asked = _log(member, log_id), _Asked(request.GET)
    if not asked.is_valid() or (step := asked.cleaned_data["step"] or 0) >= len(log.steps):
        raise Refusal(f"Give a step from 0 to {len(log.steps) - 1}.")
    return _reply(given_at(log, step, asked.cleaned_data["before"]))


def _log(member: Member, log_id: int) -> Log:
    return blindness.blind_copy(member, blindness.readable_log(member, log_id))


def _reply(view: object) -> HttpResponse:
    return HttpResponse(orjson.dumps(view), content_type="application/json")
