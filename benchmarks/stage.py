"""The real commands, with two that set the scene, and a server that also has the floor's view."""

import json
import random
import sys
from dataclasses import asdict
from pathlib import Path

import click
from django.http import HttpRequest, JsonResponse

from annotate.site import cli
from annotate.site.startup import configure, start
from benchmarks import bulk_study


def bare(request: HttpRequest, annotation_id: int) -> JsonResponse:
    """The middleware has checked the sign-in and the CSRF token. Nothing else is checked."""
    from annotate.labeling.models import Mark

    reason = json.loads(request.body)["reason"]
    if Mark.objects.filter(annotation_id=annotation_id).update(reason=reason) != 1:
        raise LookupError("The floor must update one row.")
    return JsonResponse({})


def _add_bare_view() -> None:
    configure()
    from django.urls import path

    from annotate.site.urls import urlpatterns

    urlpatterns.insert(0, path("bare/<int:annotation_id>/", bare))


def _label() -> None:
    """Three annotations of each log to export, and a slot left on each."""
    start()
    from annotate.projects.models import Project

    bulk_study.label(Path("predictions.jsonl"))
    Project.objects.update(annotators_per_log=4)


def _enrol(people: int) -> None:
    start()
    from django.conf import settings
    from django.test import Client
    from django.utils import timezone

    from annotate.labeling import renewal
    from annotate.labeling.assignment import next_annotation
    from annotate.labeling.models import Annotation
    from annotate.projects.members import add_member
    from annotate.projects.models import Project, Role, User
    from benchmarks.served import Seat

    project, draw, seats = Project.objects.get(), random.Random(0), []
    category = project.categories.all()[0].name
    for number in range(people):
        user, browser = User.objects.create_user(f"annotator{number}"), Client()
        browser.force_login(user)
        draft = next_annotation(add_member(project, user, Role.ANNOTATOR, by=None, screened=True))
        assert draft, "there are too few logs"
        session = browser.cookies[settings.SESSION_COOKIE_NAME].value
        seats.append(Seat(session, draft.pk, draft.log.step_count, category))
    for seat in seats:  # as after some time at work, so that renewals do not all come at once
        until = timezone.now() + settings.CLAIM_LENGTH - renewal.interval() * draw.random()
        Annotation.objects.filter(pk=seat.annotation).update(claimed_until=until)
    click.echo(json.dumps(list(map(asdict, seats))))


if __name__ == "__main__":
    if sys.argv[1] == "enrol":
        _enrol(int(sys.argv[2]))
    elif sys.argv[1] == "label":
        _label()
    else:
        if sys.argv[1] == "serve":
            _add_bare_view()
        cli.main()
