"""Looking at who holds a log's slots, without asking the code that hands them out."""

from datetime import timedelta

from django.utils import timezone


def go_idle(person):
    """An assigned log waits however long they take, so only their own claims lapse."""
    now = timezone.now()
    own = person.member.annotations.filter(claimed_until__lt=now + timedelta(days=365))
    own.update(claimed_until=now - timedelta(seconds=1))


def offered(person):
    reply = person.call("POST", "next/")
    return reply.json()["log"] if reply.status_code == 200 else reply.status_code


def taken(study, log):
    annotations = study.log(log).annotations.select_related("member")
    return sum(bool(each.submission_id) or each.claimed for each in annotations)
