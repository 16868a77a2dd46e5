import json

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.runs import samples
from annotate.runs.models import Intake, Run, Sample
from tests.buckets import stored_files
from tests.study import a_log, lines, run_jobs


@pytest.fixture
def study(study):
    ids = ["a/1", "a/2", "a/3", "b/1"]
    study.add_logs(*(a_log(id, split=id[0], references=[{"step": 1}]) for id in ids))
    return study


def said(log, *steps, **fields):
    return {"log": log, "steps": [{"step": step} for step in steps], **fields}


def post(person, *predictions, **fields):
    file = SimpleUploadedFile("mine.jsonl", lines(*predictions).encode())
    return person.api.post("/api/v1/projects/study/runs/", {"files": file, **fields})


def bring(person, *predictions, **fields):
    reply = post(person, *predictions, **fields)
    assert reply.status_code == 202, reply.content
    run_jobs()
    return person.call("GET", f"runs/{reply.json()['id']}/").json()


def test_the_check_names_unknown_logs_missing_logs_and_impossible_steps(study):
    run = bring(study.researcher, said("1.json", 1, 9), said("2", -1), said("b/1", 1), split="A")
    assert (run["name"], run["state"], run["split"]) == ("mine", "ready", "a")
    assert run["check"] == {
        "logs": 3,
        "predicted": 1,
        "samples": 2,
        "failed_samples": 0,
        "unknown_logs": {"count": 1, "first": ["b/1"]},
        "missing_logs": {"count": 1, "first": ["a/3"]},
        "impossible_steps": {"count": 2, "first": ["step 9 of a/1", "step -1 of a/2"]},
        "problems": [],
        "unlisted_problems": 0,
    }


def test_a_run_with_gaps_waits_if_asked_to_and_a_whole_one_does_not(study):
    whole = bring(study.researcher, said("1", 1), split="b", ask_first=True, name="Whole")
    run = bring(study.researcher, said("1", 1), split="a", ask_first=True)
    assert (whole["state"], run["state"]) == ("ready", "checked")
    assert study.researcher.call("GET", f"runs/{run['id']}/predictions/").status_code == 409
    assert study.researcher.call("POST", f"runs/{run['id']}/accept/").json()["state"] == "ready"


def test_an_ambiguous_name_stores_nothing_until_the_split_is_chosen(study):
    run = bring(study.researcher, said("2", 1), said("1.json", 1))
    assert (run["state"], Sample.objects.count()) == ("failed", 0)
    assert "choose the split" in run["check"]["problems"][0]["cause"]
    study.researcher.pages.post(f"{run['page']}read-again/", {"split": "a"})
    run_jobs()
    assert [sample.log for sample in samples.each(Run.objects.get())] == ["a/1", "a/2"]


def test_a_run_of_the_wrong_split_is_marked_on_the_board_until_it_is_read_again(study):
    run = bring(study.researcher, *(said(f"{n}.json", 1) for n in (1, 2, 3)), split="b")
    marks = []
    for split in ("b", "a"):
        study.researcher.call("GET", f"leaderboard/?split={split}")
        run_jobs()
        marks += [study.researcher.call("GET", f"leaderboard/?split={split}").json()["runs"][0]]
        study.researcher.pages.post(f"{run['page']}read-again/", {"split": "a"})
        run_jobs()
    assert [row["marks"] for row in marks] == [["may be for other logs"], []]


def test_a_run_for_other_logs_fails_and_leaves_its_name_free(study):
    assert "None of its logs" in bring(study.researcher, said("elsewhere", 1))["trouble"]
    assert bring(study.researcher, said("a/1", 1))["state"] == "ready"
    assert post(study.researcher, said("a/1", 1)).json()["fields"].keys() == {"name"}


@pytest.mark.parametrize(
    "fields", [{"split": "c"}, {"against": "release:v9"}, {"settings": "[1]"}, {"settings": "{"}]
)
def test_a_wrong_description_is_refused_by_its_field_and_keeps_no_file(study, fields):
    before = stored_files()
    reply = post(study.researcher, said("a/1", 1), **fields)
    assert (reply.status_code, reply.json()["fields"].keys()) == (400, fields.keys())
    assert stored_files() == before
    assert not Run.objects.exists()


def test_samples_fill_in_the_description_and_cannot_hide_the_expected_answer(study):
    origin = {"model": "openai:x", "method": "sampling", "prompt_version": "ab12"}
    origin |= {"settings": {"view": "full"}, "saw_expected_answer": True}
    stated = {"model": "Mine", "saw_expected_answer": False}
    run = bring(study.researcher, said("a/1", 1, origin=origin), **stated)
    assert {name: run[name] for name in origin} == origin | {"model": "Mine"}
    denial = study.researcher.call("PATCH", f"runs/{run['id']}/", saw_expected_answer=False)
    assert denial.status_code == 400


def test_impossible_steps_are_only_counted_for_someone_who_could_label_their_log(study):
    run = bring(study.researcher, said("a/1", 9))
    blind = study.join("blind", "admin")
    check = blind.call("GET", f"runs/{run['id']}/").json()["check"]
    assert check["impossible_steps"] == {"count": 1, "first": []}
    assert "step 9" not in blind.pages.get(run["page"]).text


def test_a_download_is_brought_back_the_same(study):
    tries = [said("a/1", 1, 10**30), said("a/1", failure="cut"), said("b/1", usage={"calls": 2})]
    first = bring(study.researcher, *tries, model="中文 🙂", settings='{"seed": 1}')
    file = study.researcher.call("GET", f"runs/{first['id']}/predictions/").getvalue()
    second = bring(study.researcher, *map(json.loads, file.splitlines()), name="Again")
    assert study.researcher.call("GET", f"runs/{second['id']}/predictions/").getvalue() == file
    assert (second["model"], second["settings"]) == ("中文 🙂", {"seed": 1})


def test_a_job_that_dies_ends_as_a_failed_run(study, monkeypatch):
    monkeypatch.setattr("annotate.runs.origins.fill_in", lambda *_: 1 / 0)
    run = bring(study.researcher, said("a/1", 1))
    assert (run["state"], Sample.objects.count()) == ("failed", 0)


def test_only_its_author_and_admins_change_or_delete_a_run(study):
    address = f"runs/{bring(study.researcher, said('a/1', 1))['id']}/"
    [kept] = Intake.objects.get().files
    assert study.reviewer.call("DELETE", address).status_code == 403
    changed = study.researcher.call("PATCH", address, against="live:1", settings={"k": 1}).json()
    assert (changed["against"], changed["settings"]) == ("live:1", {"k": 1})
    assert study.researcher.call("DELETE", address).status_code == 204
    assert (Sample.objects.count(), default_storage.exists(kept["path"])) == (0, False)


def test_a_refused_change_keeps_what_was_typed(study):
    page = bring(study.researcher, said("a/1", 1))["page"]
    typed = {"name": "New name", "against": "references", "settings": "not JSON"}
    reply = study.researcher.pages.post(page, typed)
    assert (reply.status_code, Run.objects.get().name) == (400, "mine")
    assert "not JSON</textarea>" in reply.text
