"""A project with a fixed cast, driven through the same services and routes that people use."""

import io
import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection
from django.test import Client

from annotate.accounts.tokens import issue_token
from annotate.jobs import running
from annotate.jobs.models import Job, JobState
from annotate.logs import imports
from annotate.projects import members, services
from annotate.projects.models import Role, User
from attribution.formats import InputFile
from tests.installation import PASSWORD

CAST = {
    "admin": (Role.ADMIN, False),
    "reviewer": (Role.REVIEWER, False),
    "researcher": (Role.RESEARCHER, False),
    "ann": (Role.ANNOTATOR, True),
    "bob": (Role.ANNOTATOR, True),
    "cy": (Role.ANNOTATOR, True),
    "dee": (Role.ANNOTATOR, True),
    "newcomer": (Role.ANNOTATOR, False),
}


def a_log(id, steps=9, **fields):
    turns = [{"agent": f"Agent{n % 2}", "content": f"Turn {n} of {id}"} for n in range(steps)]
    return {"id": id, "task": f"The task of {id}", "steps": turns, **fields}


def a_file(name, content):
    data = content if isinstance(content, bytes) else content.encode()
    return InputFile(name, lambda: io.BytesIO(data), len(data))


def lines(*logs):
    return "".join(json.dumps(log) + "\n" for log in logs)


def run_jobs():
    """Run every queued job now, whenever it is due."""
    while job := Job.objects.filter(state=JobState.QUEUED).order_by("pk").first():
        running.run(job.pk, early=True)


def at_once(*calls):
    barrier = Barrier(len(calls))

    def run(call):
        try:
            barrier.wait()
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


class Person:
    """Calls the API with a token; `pages` is signed in with a session."""

    def __init__(self, name):
        self.user = User.objects.create_user(name, password=PASSWORD)
        self.api = Client(headers={"Authorization": f"Bearer {issue_token(self.user)}"})
        self.pages = Client()
        self.pages.force_login(self.user)

    @property
    def member(self):
        return self.user.memberships.get(project__slug="study")

    def call(self, method, path, **body):
        """A path with no leading slash is under the project."""
        url = f"/api/v1{path}" if path.startswith("/") else f"/api/v1/projects/study/{path}"
        return self.api.generic(method, url, json.dumps(body) if body else "", "application/json")

    def counted(self, path):
        """Totals, once the job that asking for them starts has run."""
        self.call("GET", path)
        run_jobs()
        return self.call("GET", path)

    def claim(self):
        """The address of the annotation that they are given."""
        return f"/annotations/{self.call('POST', 'next/').json()['id']}/"

    def mark(self, annotation, step, **fields):
        texts = {
            "reason": f"{self.user} doubts {step}",
            "ideal_action": f"{self.user} would redo it",
        }
        return self.call("PUT", f"{annotation}marks/{step}/", **texts | fields)

    def label(self, *steps, **fields):
        annotation = self.claim()
        for step in steps:
            assert self.mark(annotation, step, **fields).status_code == 200
        assert self.call("POST", f"{annotation}submit/").status_code == 200
        return annotation

    def download(self, **options):
        started = self.call("POST", "exports/", **options)
        assert started.status_code == 202, started.content
        run_jobs()
        return self.call("GET", f"exports/{started.json()['id']}/file/").getvalue()

    def gold(self, **options):
        return [json.loads(line) for line in self.download(**options).splitlines()]


class Study:
    def __init__(self):
        self.project = services.create_project("Study")
        for name, (role, screened) in CAST.items():
            setattr(self, name, self.join(name, role, screened))
        self.outsider = Person("outsider")

    def join(self, name, role=Role.ANNOTATOR, screened=True):
        person = Person(name)
        members.add_member(self.project, person.user, role, by=None, screened=screened)
        return person

    def set(self, **options):
        services.update_project(self.project, by=None, **options)

    def load(self, kind, *files, **options):
        batch = imports.start_import(self.project, kind, files, **options)
        run_jobs()
        batch.refresh_from_db()
        return imports.report_of(batch)

    def add_logs(self, *logs):
        logs = [a_log(log) if isinstance(log, str) else log for log in logs]
        return self.load("logs", a_file("logs.jsonl", lines(*logs)))

    def add_labels(self, rows, **options):
        header = "log,annotator,step,category,reason\n"
        return self.load("labels", a_file("sheet.csv", header + rows), **options)

    def log(self, name):
        return self.project.logs.get(name=name)
