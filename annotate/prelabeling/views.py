from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from annotate.labeling.blindness import StillBlind
from annotate.prelabeling import downloads, picking, unreached
from annotate.prelabeling.lines import FORMATS
from annotate.projects.access import Needs, project_page
from annotate.projects.forms import cleaned
from annotate.projects.models import Member
from annotate.refusals import Conflict
from annotate.runs.models import Run
from annotate.runs.queries import run_of, scored_run
from annotate.runs.withholding import gives_away
from attribution.counting import counted

_MEASURES = {
    "ndcg@5": ("nDCG@5", False),
    "vote_ndcg@5": ("Vote nDCG@5", False),
    "step_accuracy": ("Step accuracy", True),
    "agent_accuracy": ("Agent accuracy", True),
}


class DownloadForm(forms.Form):
    format = forms.ChoiceField(choices=[(name, name) for name in FORMATS])
    confirmed = forms.BooleanField(required=False)


class PickForm(forms.Form):
    logs = forms.IntegerField(label="How many logs", min_value=1, max_value=picking.MOST_LOGS)


@project_page(Needs.STAFF)
def labels(request: HttpRequest, member: Member, run_id: int) -> HttpResponse:
    return _page(request, member, scored_run(member, run_id))


@project_page(Needs.STAFF, "POST", when_archived=True)
def download(request: HttpRequest, member: Member, run_id: int) -> HttpResponseBase:
    run, asked = scored_run(member, run_id), cleaned(DownloadForm(request.POST))
    try:
        return downloads.download(member, run, **asked)
    except StillBlind as blind:
        return render(request, "prelabeling/confirm.html", blind.facts | asked | {"run": run})
    except Conflict as refusal:
        messages.error(request, refusal.message)
        return redirect("model-labels", member.project.slug, run.pk)


@project_page(Needs.ADMIN, "POST")
def pick(request: HttpRequest, member: Member, run_id: int) -> HttpResponse:
    if "undo" in request.POST:
        picking.undo(member, run_of(member.project, run_id))
        messages.success(request, "The picked logs have their earlier priority again.")
        return redirect("model-labels", member.project.slug, run_id)
    run, form = scored_run(member, run_id), PickForm(request.POST)
    try:
        if form.is_valid():
            sent = picking.send_to_front(member, run, form.cleaned_data["logs"])
            fewer = " The samples disagree on no others." * (sent < form.cleaned_data["logs"])
            messages.success(request, f"Sent {counted(sent, 'log')} to the front.{fewer}")
            return redirect("model-labels", member.project.slug, run.pk)
    except Conflict as refusal:
        form.add_error(None, refusal.message)
    return _page(request, member, run, form)


def _page(
    request: HttpRequest, member: Member, run: Run, refused: PickForm | None = None
) -> HttpResponse:
    report, picks = unreached.summary(run), picking.picks_of(run)
    context = {
        "run": run,
        "report": report,
        "picks": picks,
        "form": refused or PickForm(initial={"logs": picks.picked or min(picks.candidates, 20)}),
    }
    if report.content and not report.stale:
        summary = context["summary"] = unreached.Summary.model_validate_json(report.content)
        context["withheld"] = gives_away(member, summary.few)
        if score := summary.score:
            context["measures"] = [
                (*_MEASURES[name], each, score.best_baseline[name])
                for name, each in score.metrics.items()
            ]
    return render(request, "prelabeling/labels.html", context, status=400 if refused else 200)
