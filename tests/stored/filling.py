"""The sample study, worked on until it has rows and files of nearly every kind.

Every mark, answer and reply in it is invented, and every secret is a throwaway.
"""

from unittest.mock import patch

from django.conf import settings
from django.test import Client

from annotate.accounts import invitations
from annotate.accounts.tokens import issue_token
from annotate.gold import merge_runs, reviewing, reviews
from annotate.jobs import broker
from annotate.judging import services as judging
from annotate.labeling import assignment, returns, saving
from annotate.labeling import services as labeling
from annotate.launching import plans
from annotate.launching import services as launching
from annotate.projects import members, services
from annotate.projects.models import Project, Role, User
from annotate.releases import describing, exports, freezing, sharing
from annotate.rules import services as rules
from annotate.screening import interviews, planting, trials
from annotate.screening.models import Interview, Result
from annotate.site.demo import load_sample_study
from annotate.tracing import tokens
from attribution.methods.rules import Rule
from tests import tracing
from tests.installation import PASSWORD
from tests.launching import any_reply, offer
from tests.scripted_model import ScriptedModel
from tests.stored.reading import PROJECT
from tests.study import run_jobs

MODEL = "openai:scripted"


def fill():
    """Gives the API token of `ann`."""
    with (
        patch.object(broker, "wake", lambda job: True),
        ScriptedModel() as server,
        patch.multiple(settings, MODELS=(), MERGE_MODEL="", MERGE_BASE_URL=server.url),
    ):
        server.default = any_reply
        offer(settings, server, MODEL)
        load_sample_study()
        project = Project.objects.get(slug=PROJECT)
        admin = _join(project, "admin", Role.ADMIN, screened=False)
        ann = _join(project, "ann", Role.ANNOTATOR, screened=True)
        invitations.invite(admin, label="A colleague")
        _label(admin, ann)
        _screen(admin, _join(project, "newcomer", Role.ANNOTATOR, screened=False))
        _review(admin)
        _publish(admin)
        _attribute(admin)
        _trace(admin)
        # Last, so that their jobs are still to run.
        exports.start_export(admin, format="csv", confirmed=True)
        wish = plans.Wish(method="all-at-once", models=(MODEL,))
        launching.start(admin, wish, name="Unfinished", budget_tokens=10**12)
        return issue_token(ann.user)


def _join(project, name, role, *, screened):
    user = User.objects.create_user(name, password=PASSWORD)
    return members.add_member(project, user, role, by=None, screened=screened)


def _label(admin, ann):
    services.update_project(ann.project, by=None, annotators_per_log=4)
    ann.refresh_from_db()
    done = assignment.next_annotation(ann)
    saving.save_mark(
        ann.user, done.pk, 1, reason="它读错了表 🙂", ideal_action="Read it again.\r\n\t\\N"
    )
    labeling.record_activity(done, seconds=1.25, read=[0, 1], position=1)
    labeling.submit(done)
    labeling.skip(assignment.next_annotation(ann), "Not my field.")
    saving.save_mark(
        ann.user, assignment.next_annotation(ann).pk, 2, reason="Half a thou", writer="tab"
    )
    returns.return_annotation(admin, done.pk, "Look at step 2 too.", confirmed=True)
    services.update_project(ann.project, by=None, annotators_per_log=3)
    admin.refresh_from_db()
    run_jobs()


def _screen(admin, newcomer):
    planting.add_logs(admin)
    interviews.begin(newcomer, newcomer)
    for number in range(len(Interview.objects.get().questions)):
        interviews.write(newcomer, newcomer, number + 1, "An invented answer.")
    interviews.submit(newcomer)
    interviews.decide(admin, newcomer, Result.PASSED, score=4)
    trials.start(newcomer)


def _review(admin):
    with patch.object(settings, "MERGE_MODEL", MODEL):
        merge_runs.start(admin.project)
        run_jobs()
    log = admin.project.logs.filter(submitted=3).order_by("pk").last()
    reviews.log_review(admin, log, confirmed=True)
    step = min(mark.step for each in log.annotations.all() for mark in each.marks.all())
    reviewing.comment(admin, log, step, "An invented comment.")
    reviewing.approve(admin, log, step, reviews.step_review(admin, log, step).seen)


def _publish(admin):
    credits = {"creator": "Rashomon", "licence": "CC0-1.0", "url": "https://example.org/sample"}
    describing.set_credits(admin.project, by=None, **credits)
    release = freezing.start_release(admin.project, "v1", by=None)
    exports.start_export(admin, confirmed=True)
    run_jobs()
    release.refresh_from_db()
    sharing.share(admin, release, "A journal")


def _attribute(admin):
    texts = {"reason": "It gave up.", "ideal_action": "Try again."}
    rules.create(admin, Rule(name="Giving up", when={"words": ["cannot"]}, **texts))
    launching.start(admin, plans.Wish(method="rules"), name="Rules")
    wish = plans.Wish(method="all-at-once", models=(MODEL,))
    launching.start(admin, wish, name="Scripted", budget_tokens=10**7)
    judging.start(admin, admin.project.runs.get(name="One guess"), MODEL, 10**7)
    run_jobs()


def _trace(admin):
    _, secret = tokens.create_token(admin, "agents")
    client = Client(headers={"Authorization": f"Bearer {secret}", "Host": "localhost"})
    spans = tracing.batch(tracing.root(), tracing.chat(2))
    reply = client.post(tracing.ADDRESS.replace("study", PROJECT), spans, "application/json")
    assert reply.status_code == 200, reply.content
    tracing.let_pass(minutes=1)
