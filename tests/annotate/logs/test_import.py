import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.logs import imports, services, storage
from annotate.logs.models import Step
from attribution.formats import read_logs
from tests.study import a_file, a_log, lines, run_jobs


def names(study):
    return list(study.project.logs.order_by("pk").values_list("name", flat=True))


def nameless(task):
    return json.dumps({"task": task, "steps": [{"agent": "A", "content": "x"}]})


def upload(study, files, **fields):
    parts = [SimpleUploadedFile("upload", data) for _, data in files]
    body = {"files": parts, "paths": [path for path, _ in files], **fields}
    return study.admin.api.post("/api/v1/projects/study/imports/", body)


def test_a_log_comes_back_exactly_as_it_was_read(study):
    call = {"name": "f", "arguments": {"z": 1e20, "a": [1.0, None]}, "result": "r", "status": "ok"}
    step = {
        "agent": "甲",
        "content": "🙂\u00a0\u2028\r\n",
        "kind": "tool_call",
        "tool_calls": [call],
    }
    log = a_log("one", metadata={"z": 1, "a": 2}, references=[{"step": 0}]) | {"steps": [step]}
    study.add_logs(log)
    [read] = read_logs([a_file("logs.jsonl", lines(log))])
    [stored] = storage.load([study.log("one")])
    assert stored.model_dump_json() == read.log.model_dump_json()


def test_the_same_file_twice_adds_nothing_and_counts_the_duplicates(study):
    study.add_logs("one", "two")
    report = study.add_logs("one", "two")
    assert (report.imported, report.duplicates, names(study)) == (0, 2, ["one", "two"])


def test_other_content_under_a_given_id_is_refused_by_name(study):
    study.add_logs("one")
    report = study.add_logs(a_log("one", steps=2), "two")
    [problem] = report.problems
    assert (problem.severity, problem.place, '"one"' in problem.cause) == ("error", "line 1", True)
    assert (study.log("one").step_count, names(study)) == (9, ["one", "two"])


def test_the_same_content_under_a_new_id_is_kept_with_a_warning(study):
    study.add_logs("one")
    report = study.add_logs(a_log("one") | {"id": "copy"})
    assert (report.imported, report.warnings) == (1, 1)


def test_two_sources_with_one_derived_id_are_two_logs_and_stay_two(study):
    for task in ("first", "second", "first", "second"):
        study.load("logs", a_file("runs/0.json", nameless(task)))
    assert [name[:7] for name in names(study)] == ["runs/0", "runs/0~"]


def test_one_bad_log_does_not_stop_the_rest(study):
    text = lines(a_log("one")) + '{"id": "bad", "task": "t", "steps": [7]}\n' + lines(a_log("two"))
    report = study.load("logs", a_file("logs.jsonl", text))
    assert (names(study), report.errors, report.problems[0].place) == (["one", "two"], 1, "line 2")


def test_characters_that_postgresql_refuses_are_replaced_with_a_warning(study):
    report = study.add_logs(a_log("one", task="a\x00b\ud800"))
    assert (study.log("one").task, report.warnings > 0) == ("a\ufffdb\ufffd", True)


def test_an_import_that_runs_twice_stores_and_counts_each_log_once(study):
    study.add_logs("one", "two")
    again = services.import_logs(study.project.imports.get(), lambda fraction: None)
    assert (again.imported, again.duplicates, names(study)) == (2, 0, ["one", "two"])


def test_the_original_file_is_kept(study):
    original = b"\xef\xbb\xbf" + lines(a_log("one")).encode()
    study.load("logs", a_file("logs.jsonl", original))
    [kept] = imports.files_of(study.project.imports.get())
    with kept.open() as stream:
        assert stream.read() == original


def test_an_upload_of_more_files_than_can_be_open_at_once_keeps_their_folders(study):
    files = [(f"top/part{n % 2}/{n // 2}.json", nameless(f"t{n}").encode()) for n in range(1100)]
    started = upload(study, files).json()
    assert (started["job"]["state"], started["report"]) == ("queued", None)
    run_jobs()
    assert study.admin.call("GET", f"imports/{started['id']}/").json()["report"]["imported"] == 1100
    assert study.log("part1/7").split == "part1"


def test_an_uploaded_zip_is_unpacked(study):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("runs/a.json", nameless("a"))
        archive.writestr("__MACOSX/runs/._a.json", "junk")
    upload(study, [("runs.zip", packed.getvalue())])
    run_jobs()
    assert names(study) == ["runs/a"]


def test_an_upload_over_the_limit_is_refused_by_its_name(study, settings):
    settings.MAX_UPLOAD_BYTES = 10
    reply = upload(study, [("a.json", nameless("a").encode())])
    assert (reply.status_code, "RASHOMON_MAX_UPLOAD_BYTES" in reply.json()["detail"]) == (413, True)
    assert not study.project.imports.exists()


def test_the_report_page_shows_a_files_name_as_text(study):
    page = upload(study, [("<img src=x>.json", b"{oops")]).json()["page"]
    run_jobs()
    html = study.admin.pages.get(page).text
    assert "&lt;img src=x&gt;.json: line 1" in html
    assert "<img src=x>" not in html


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": "渡轮"}, ["one"]),
        ({"q": "TASK OF TWO"}, ["two"]),
        ({"q": "ÉCOLE"}, ["one"]),
        ({"q": "%"}, []),
        ({"q": "SECRET"}, []),
        ({"split": "dev"}, ["two"]),
        ({"state": "started"}, ["one"]),
        ({"state": "new", "split": "dev", "q": "turn 3"}, ["two"]),
    ],
)
def test_the_list_searches_what_agents_said_and_never_a_label(study, query, found):
    steps = [{"agent": "A", "content": "末班渡轮 à l'école"}]
    first = a_log("one", references=[{"step": 0, "reason": "SECRET"}]) | {"steps": steps}
    study.add_logs(first, a_log("two", split="dev"))
    study.ann.label(0, reason="SECRET")
    listed = study.researcher.api.get("/api/v1/projects/study/logs/", query).json()["results"]
    page = study.researcher.pages.get("/projects/study/logs/", query).context["page"]
    assert [log["id"] for log in listed] == [log.name for log in page] == found


def test_paging_keeps_the_filters(study):
    study.add_logs(*(f"log{n}" for n in range(60)))
    html = study.admin.pages.get("/projects/study/logs/", {"q": "log"}).text
    assert "1–50 of 60" in html
    assert 'href="?q=log&amp;page=2"' in html


def test_an_import_can_be_undone_until_someone_is_given_one_of_its_logs(study):
    study.add_logs("kept", "kept too")
    study.ann.claim()
    report = study.load("logs", a_file("7.json", nameless("loose")))
    assert "undo this import" in report.notes[0]
    first, second = study.project.imports.order_by("pk")
    assert study.admin.call("DELETE", f"imports/{first.pk}/").status_code == 409
    assert study.admin.call("DELETE", f"imports/{second.pk}/").status_code == 204
    assert (names(study), Step.objects.count()) == (["kept", "kept too"], 18)
