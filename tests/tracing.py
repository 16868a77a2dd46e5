"""Sending spans to a project, and letting the time pass."""

import json
from datetime import timedelta

from django.db.models import F
from django.test import Client
from django.utils import timezone

from annotate.jobs import running
from annotate.jobs.models import Job, JobState
from annotate.tracing import tokens
from annotate.tracing.models import Trace

TRACE = "0af7651916cd43dd8448eb211c80319c"
ADDRESS = "/api/v1/projects/study/otlp/v1/traces"


def said(role, text):
    return json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]}])


def a_span(number, attributes, *, trace=TRACE, parent=1, name="work"):
    start = 1_800_000_000 + number
    return {
        "traceId": trace,
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "name": name,
        "startTimeUnixNano": str(start * 10**9),
        "endTimeUnixNano": str((start + (1 if parent else 99)) * 10**9),
        "attributes": [{"key": k, "value": {"stringValue": v}} for k, v in attributes.items()],
    }


def root(name="invoke_agent Planner", **options):
    attributes = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "Planner"}
    return a_span(1, attributes, parent=None, name=name, **options)


def chat_attributes(text):
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": said("user", "When does the ferry leave?"),
        "gen_ai.output.messages": said("assistant", text),
    }


def chat(number, text=None, **options):
    return a_span(number, chat_attributes(text or f"Answer {number}"), name="chat", **options)


def batch(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": list(spans)}]}]}


def answers(log):
    texts = log.steps.order_by("number").values_list("content", flat=True)
    return [text for text in texts if text.startswith("Answer")]


class Sender:
    def __init__(self, study, name="agents"):
        self.token, self.secret = tokens.create_token(study.admin.member, name)

    def post(self, body, content_type="application/json", address=ADDRESS, **headers):
        headers = {"Authorization": f"Bearer {self.secret}"} | headers
        return Client(enforce_csrf_checks=True).generic(
            "POST", address, body, content_type, headers=headers
        )

    def send(self, *spans):
        reply = self.post(json.dumps(batch(*spans)))
        assert reply.status_code == 200, reply.content
        return reply.json()


def let_pass(**time):
    """Everything is that much older, and the jobs that are then due run."""
    passed = timedelta(**time)
    Trace.objects.update(last_span_at=F("last_span_at") - passed)
    queued = Job.objects.filter(state=JobState.QUEUED)
    queued.update(due_at=F("due_at") - passed)
    while job := queued.filter(due_at__lte=timezone.now()).order_by("pk").first():
        running.run(job.pk)
