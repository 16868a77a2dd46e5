import pytest
from django.apps import apps
from django.core.files.storage import default_storage

from annotate.jobs.models import Job
from annotate.labeling.returns import return_annotation
from annotate.logs import imports
from annotate.projects import services
from annotate.projects.models import Event, Project, User
from annotate.releases.models import Export, ReleaseFile
from annotate.runs.bringing import bring
from annotate.runs.models import Intake
from tests.releasing import freeze, share
from tests.study import a_file, a_log, lines, run_jobs

OUTLIVE_A_PROJECT = {"User", "Token", "Event", "Job"}


def rows():
    ours = (model for model in apps.get_models() if model.__module__.startswith("annotate."))
    kept = (model for model in ours if model.__name__ not in OUTLIVE_A_PROJECT)
    return {model.__name__: count for model in kept if (count := model.objects.count())}


@pytest.fixture
def busy_study(study):
    study.add_logs(*(f"log{number}" for number in range(60)))
    study.add_labels("log0,x,1,,r\n")
    study.ann.label(1)
    study.bob.call("POST", f"{study.bob.claim()}activity/", seconds=5)
    return_annotation(study.reviewer.member, study.ann.member.annotations.get().pk, "More")
    study.admin.call("POST", "invitations/", label="Someone")
    for log in ("log8", "log9"):
        study.admin.call("PUT", f"screening/keys/{log}/", steps=[{"step": 1, "reason": "Key"}])
    candidate = f"screening/candidates/{study.newcomer.member.pk}/"
    study.newcomer.call("POST", "my-screening/interview/")
    study.admin.call("POST", f"{candidate}waivers/", round="interview", reason="Known to us")
    assert study.newcomer.call("POST", "my-screening/trials/").status_code < 300
    study.researcher.download(min_annotators=1)
    freeze(study, min_annotators=1)
    share(study)
    run = bring(study.project, [a_file("run.jsonl", lines({"log": "log0", "step": 1}))], by=None)
    run_jobs()
    study.researcher.call("GET", f"runs/{run.pk}/people/")
    run_jobs()
    return study


@pytest.mark.parametrize("name", ["", "study", "Other"])
def test_without_its_name_nothing_is_deleted(busy_study, name):
    before = rows()
    assert busy_study.admin.call("DELETE", f"?name={name}").status_code == 400
    busy_study.admin.pages.post("/projects/study/delete/", {"name": name})
    run_jobs()
    assert (rows(), busy_study.ann.call("GET", "").status_code) == (before, 200)


def test_a_deleted_project_is_out_of_reach_at_once_and_its_name_is_free(busy_study):
    study = busy_study
    User.objects.filter(username="outsider").update(is_superuser=True)
    draft = study.bob.claim()
    page = study.admin.pages.post("/projects/study/delete/", {"name": "Study"}, follow=True)
    assert "Study is deleted" in page.text
    assert study.bob.call("GET", draft).status_code == 404
    assert study.outsider.call("GET", "/projects/").json()["count"] == 0
    assert study.outsider.call("GET", f"/projects/deleted {study.project.pk}/").status_code == 404
    assert study.outsider.call("POST", "/projects/", name="Study").json()["slug"] == "study"


def test_the_job_erases_all_that_it_held_and_nothing_of_another_project(busy_study):
    study, before = busy_study, rows()
    other = services.create_project("Other", creator=study.admin.user)
    imports.start_import(other, "logs", [a_file("logs.jsonl", lines(a_log("log0")))])
    run_jobs()
    others = {name: n - before[name] for name, n in rows().items() if n > before[name]}
    imports.start_import(study.project, "logs", [a_file("late.jsonl", lines(a_log("late")))])
    files = [file["path"] for batch in study.project.imports.all() for file in batch.files]
    files += [file["path"] for file in Intake.objects.get().files]
    files += [Export.objects.get().file.name, *ReleaseFile.objects.values_list("path", flat=True)]

    assert study.admin.call("DELETE", "?name=Study").status_code == 204
    run_jobs()
    assert (rows(), list(Project.objects.all())) == (others, [other])
    assert not any(map(default_storage.exists, files))
    assert not Job.objects.exclude(state="done").exists()
    last = Event.objects.first()
    assert (last.actor, last.project_name, last.topic) == ("admin", "Study", "deletions")
