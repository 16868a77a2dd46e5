from datetime import timedelta

import pytest
from django.utils import timezone

from annotate.labeling.models import Annotation, Submission
from tests.study import a_log


@pytest.fixture
def add_logs(study):
    """Logs named log0, log1 and so on, whose steps are as long as real ones."""

    def add_logs(count, steps=10, characters=700, **fields):
        first = study.project.logs.count()
        turns = [{"agent": "Agent", "content": "x" * characters}] * steps
        study.add_logs(
            *(a_log(f"log{first + n}", **fields) | {"steps": turns} for n in range(count))
        )

    return add_logs


@pytest.fixture
def spend():
    """Reports activity on an annotation that has been open for long enough."""

    def spend(person, annotation, seconds=0, read=()):
        begun = timezone.now() - timedelta(seconds=seconds)
        Annotation.objects.filter(pk=annotation.split("/")[2]).update(timed_until=begun)
        reply = person.call("POST", f"{annotation}activity/", seconds=seconds, read=list(read))
        assert reply.status_code == 200

    return spend


@pytest.fixture
def work(spend):
    """Labels the person's next log, and gives the annotation's id."""

    def work(person, *steps, seconds=0, read=(), days_ago=0, **fields):
        annotation = person.claim()
        spend(person, annotation, seconds, read)
        for step in steps:
            texts = {"reason": f"Why {annotation}{step}", "ideal_action": f"Do {annotation}{step}"}
            assert person.mark(annotation, step, **texts | fields).status_code == 200
        assert person.call("POST", f"{annotation}submit/").status_code == 200
        number = int(annotation.split("/")[2])
        then = timezone.now() - timedelta(days=days_ago)
        Submission.objects.filter(annotation=number).update(created_at=then)
        return number

    return work
