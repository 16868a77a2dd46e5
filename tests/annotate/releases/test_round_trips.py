"""What we export comes back in, here or in another project, as the same labels."""

import json

import pytest

from annotate.gold.assembly import gold_of
from annotate.logs import imports
from annotate.projects import services
from tests.annotate.gold.deeds import do, points
from tests.study import a_file, a_log, lines, run_jobs

AWKWARD = '=1+1 "quoted", 渡轮 🙂\u00a0\u2028\r\n- next line '


@pytest.fixture
def labelled(study):
    study.add_logs(a_log("渡轮/1", references=[{"step": 2, "reason": "A reference"}]), "empty")
    first = study.cy.label(1, 4, reason=AWKWARD, ideal_action="'+kept", quote="@Turn")
    study.ann.label(1, category="Planning Error", decisive=True)
    study.bob.label()
    for person in (study.dee, study.ann, study.bob):
        person.label()
    path = f"submitted-annotations/{first.split('/')[2]}/return/"
    study.reviewer.call("POST", path, comment="More")
    study.cy.call("POST", f"{first}submit/")
    return study


@pytest.fixture
def other(study):
    return services.create_project("Other", creator=study.admin.user, preset="none")


def load(project, kind, name, data, **options):
    batch = imports.start_import(project, kind, [a_file(name, data)], **options)
    run_jobs()
    batch.refresh_from_db()
    return imports.report_of(batch)


def gold(project):
    return gold_of(list(project.logs.order_by("name")))


def test_json_lines_give_the_same_gold_in_one_import(labelled, other):
    report = load(other, "logs", "gold.jsonl", labelled.researcher.download())
    assert (report.errors, report.warnings) == (0, 0)
    assert "From the gold: 6 annotations imported." in report.notes
    assert gold(other) == gold(labelled.project)
    assert gold(other)[1].readings[2].revised_on_request


@pytest.mark.parametrize(("format", "name"), [("csv", "gold.csv"), ("mp-bench", "gold.zip")])
def test_label_formats_give_the_same_votes_and_perspectives(labelled, other, format, name):
    logs = (
        log.model_dump(exclude={"gold", "annotators", "readings", "partition"})
        for log in gold(labelled.project)
    )
    load(other, "logs", "logs.jsonl", lines(*logs))
    assert load(other, "labels", name, labelled.researcher.download(format=format)).errors == 0

    def marks(project):
        return [
            (log.annotators, [(step.step, step.votes, step.perspectives) for step in log.gold])
            for log in gold(project)
        ]

    assert marks(other) == marks(labelled.project)


@pytest.mark.parametrize(("kind", "format"), [("logs", "jsonl"), ("labels", "csv")])
def test_a_projects_own_export_doubles_no_vote(labelled, kind, format):
    before, people = gold(labelled.project), labelled.project.members.count()
    data = labelled.researcher.download(format=format)
    assert load(labelled.project, kind, f"gold.{format}", data).errors == 0
    assert (gold(labelled.project), labelled.project.members.count()) == (before, people)


@pytest.mark.parametrize("log", ["later", "empty"])
def test_another_studys_pseudonym_is_not_taken_for_someone_here(labelled, log):
    labelled.add_logs("later")
    before = gold(labelled.project)
    report = labelled.add_labels(f"{log},A04,1,,Someone else's view\n", replace=True)
    assert "A04 is the pseudonym of someone here" in report.problems[0].cause
    assert gold(labelled.project) == before


@pytest.mark.parametrize(("kind", "format", "errors"), [("logs", "jsonl", 0), ("labels", "csv", 1)])
def test_a_username_that_is_anothers_pseudonym_doubles_no_vote(labelled, kind, format, errors):
    labelled.join("A04")
    before, data = gold(labelled.project), labelled.researcher.download(format=format)
    assert load(labelled.project, kind, f"gold.{format}", data).errors == errors
    assert gold(labelled.project) == before


def test_an_editors_pseudonym_is_never_given_to_someone_else(example):
    do(example.reviewer, "edit", **points("Ours"))
    assert example.add_labels("unread,A02,1,,r\n").errors == 1
    assert example.reviewer.member.pseudonym == "A02"


def test_someone_with_no_labels_gives_up_a_pseudonym_that_an_import_needs(study, other):
    load(other, "logs", "logs.jsonl", lines(a_log("one")))
    load(other, "labels", "sheet.csv", "log,annotator,step\none,zed,1\none,A01,2\none,A02,2\n")
    pseudonyms = dict(other.members.values_list("name", "pseudonym"))
    assert pseudonyms == {"A01": "A01", "A02": "A02", "admin": "A03", "zed": "A04"}


def test_labels_never_land_on_another_log_of_the_same_id(labelled, other):
    load(other, "logs", "logs.jsonl", lines(a_log("渡轮/1", task="Something else")))
    report = load(other, "logs", "gold.jsonl", labelled.researcher.download())
    assert "is not the log that has that id here" in json.dumps(report.model_dump())
    assert dict(other.logs.values_list("name", "submitted")) == {"渡轮/1": 0, "empty": 3}


def test_whoever_could_label_must_confirm_before_uploading_gold(labelled, other):
    uploader, data = other.members.get(), labelled.researcher.download()
    labelled.admin.call("PATCH", f"/projects/other/members/{uploader.pk}/", screened=True)
    report = load(other, "logs", "gold.jsonl", data, uploader=uploader)
    assert (report.imported, report.errors, other.logs.filter(submitted__gt=0).count()) == (2, 1, 0)
    load(other, "logs", "gold.jsonl", data, uploader=uploader, confirmed=True)
    assert (gold(other), uploader.exposures.count()) == (gold(labelled.project), 2)
