"""A study in mid-course, of any size: made small through the services, then multiplied in SQL.

Of each 100 logs, 75 have their four synthetic annotations, and 25 lie open after those.
"""

import io
import json
import random
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from django.core.management.color import no_style
from django.db import ProgrammingError, connection, transaction
from django.db.models import Model
from django.utils import timezone

from annotate.agreement.models import Tally
from annotate.gold.models import ReviewTally
from annotate.jobs import running
from annotate.jobs.models import Job, JobState
from annotate.labeling import assignment, blindness, saving, services, steering
from annotate.labeling.models import Annotation, Exposure, Mark, Submission
from annotate.logs import imports
from annotate.logs.counting import counted
from annotate.logs.models import ImportKind, Log, Step
from annotate.projects import members
from annotate.projects import services as projects
from annotate.projects.models import Member, Project, Role, User
from annotate.runs import samples
from annotate.runs import services as runs
from annotate.runs.models import RunSource, RunState, Sample
from attribution.formats import InputFile
from attribution.labels import Prediction

ANNOTATORS = 24
_COMPLETE, _OPEN, _STEPS = 75, 25, 6
_STRIDE = 10_000  # between the row numbers of one copy and the next
_OF_LABELS = (Annotation, Mark, Submission, Exposure, Tally, ReviewTally, Sample)


def seed() -> None:
    """The complete logs, with skips, an extra opinion, a run, and a researcher who has the gold."""
    project, draw = projects.create_project("Study"), random.Random(0)
    projects.update_project(project, by=None, annotators_per_log=4)
    admin = _join(project, "admin", Role.ADMIN)
    people = [admin, *(_join(project, f"p{n}", Role.ANNOTATOR) for n in range(ANNOTATORS))]
    _join(project, "reviewer", Role.REVIEWER, screened=False)
    researcher = _join(project, "researcher", Role.RESEARCHER, screened=False)
    _import(project, [f"done{n}" for n in range(_COMPLETE)])
    steering.steer_logs(admin, project.logs.filter(name="done1"), extra_opinions=1)
    for member in people[1:3]:
        if draft := assignment.next_annotation(member):
            services.skip(draft, "Not my field")
    while sum(label(member, draw) for member in draw.sample(people, len(people))):
        pass
    blindness.reveal(researcher, project.logs.all())
    run = runs.create_run(project, RunSource.BROUGHT, name="Run", by=None, split="test")
    tested = project.logs.filter(split="test").values_list("pk", "name")
    guesses = ((pk, {"log": name, "steps": [{"step": pk % _STEPS}]}) for pk, name in tested)
    samples.store(run, [(pk, Prediction.model_validate(guess)) for pk, guess in guesses])
    runs.set_state(run, RunState.READY)
    run_jobs()


def grow(logs: int) -> None:
    """To that many logs and one more, with an agent of its own. Everyone then labels two."""
    project, copies = Project.objects.get(), logs // (_COMPLETE + _OPEN)
    _multiply((Log, Step, *_OF_LABELS), copies, after=0)
    last = project.logs.latest("pk").pk
    _import(project, [f"open{n}" for n in range(_OPEN)])
    _multiply((Log, Step), copies, after=last)
    _import(project, ["rare"], agent="Rare")
    admin = project.members.get(name="admin")
    steering.steer_logs(admin, project.logs.filter(name="rare"), priority=1)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    draw = random.Random(1)
    for member in [*project.members.filter(role=Role.ANNOTATOR), admin] * 2:
        label(member, draw)
    run_jobs()


def label(member: Member, draw: random.Random) -> bool:
    draft = assignment.next_annotation(member)
    if draft:
        fill(draft, draw)
        services.submit(draft)
    return draft is not None


def fill(draft: Annotation, draw: random.Random) -> None:
    author, seconds = User.objects.get(memberships=draft.member), draw.uniform(60, 600)
    begun = timezone.now() - timedelta(seconds=seconds)
    Annotation.objects.filter(pk=draft.pk).update(timed_until=begun)
    services.record_activity(draft, seconds=seconds, read=range(_STEPS))
    for step in {draft.log_id % _STEPS, draw.randrange(_STEPS)}:
        reason, action = f"Wrong {draw.random()}", f"Check {draw.random()}"
        saving.save_mark(author, draft.pk, step, failure=True, reason=reason, ideal_action=action)


def run_jobs() -> None:
    """Every queued job, whenever it is due."""
    while job := Job.objects.filter(state=JobState.QUEUED).order_by("pk").first():
        running.run(job.pk, early=True)
    if failed := Job.objects.exclude(error="").first():
        raise RuntimeError(f"{failed.kind}: {failed.error}")


def _join(project: Project, name: str, role: Role, screened: bool = True) -> Member:
    user = User.objects.create_user(name)
    return members.add_member(project, user, role, by=None, screened=screened)


def _import(project: Project, names: Sequence[str], agent: str = "Agent") -> None:
    logs = (
        {
            "id": name,
            "split": "train" if number % 15 else "test",
            "task": f"The task of {name}",
            "steps": [
                {"agent": f"{agent}{step % 3}", "content": f"Turn {step} of {name}. " * 8}
                for step in range(_STEPS)
            ],
        }
        for number, name in enumerate(names)
    )
    data = "".join(json.dumps(log) + "\n" for log in logs).encode()
    file = InputFile("logs.jsonl", lambda: io.BytesIO(data), len(data))
    imports.start_import(project, ImportKind.LOGS, [file])
    run_jobs()


def _multiply(tables: Sequence[type[Model]], copies: int, after: int) -> None:
    """Copy the logs past the row number `after`, and the rows of these tables that are theirs."""
    with (
        transaction.atomic(),
        counted(Log.objects.filter(pk__gt=after)),
        connection.cursor() as cursor,
    ):
        with suppress(ProgrammingError), transaction.atomic():  # it takes a superuser
            cursor.execute("SET LOCAL session_replication_role = replica")  # checks no keys
        for table in tables:
            columns = {field.attname: field.attname for field in table._meta.concrete_fields}
            for field in table._meta.concrete_fields:
                if field.primary_key or field.related_model in tables:
                    columns[field.attname] = f"{field.attname} + copy * {_STRIDE}"
            if table is Log:
                columns["name"] = "name || '-' || copy"
                columns["content_hash"] = "md5(content_hash || copy) || md5(name)"
            if table is Submission:
                columns["created_at"] = "created_at - mod(copy, 200) * interval '1 day'"
            own = f"WHERE {'id' if table is Log else 'log_id'} > {after}" if after else ""
            cursor.execute(
                f"INSERT INTO {table._meta.db_table} ({', '.join(columns)}) "
                f"SELECT {', '.join(columns.values())} "
                f"FROM {table._meta.db_table}, generate_series(1, {copies - 1}) copy {own} "
                f"ORDER BY copy, {table._meta.pk.column}"
            )
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)
