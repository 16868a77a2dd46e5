import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.gold import statistics
from annotate.gold.models import Export, Tally
from annotate.jobs.models import Job
from annotate.projects import members
from attribution.formats import read_gold
from tests.study import a_file, a_log, lines, run_jobs


@pytest.fixture
def example(study):
    """The worked example in docs/methods.md."""
    study.add_logs("one", "unread")
    study.ann.label(5, 7, 8)
    study.bob.label(5, 6, 7, 8)
    study.cy.label(3, 5, 7, 8)
    run_jobs()
    return study


def agreement(study):
    return study.researcher.call("GET", "agreement/").json()


def test_gold_is_ranked_by_votes_under_pseudonyms(example):
    [log] = example.researcher.gold()
    assert log["annotators"] == ["A04", "A05", "A06"]
    assert [(step["step"], step["votes"], step["rank"]) for step in log["gold"]] == [
        (5, 3, 1),
        (7, 3, 1),
        (8, 3, 1),
        (3, 1, 4),
        (6, 1, 4),
    ]


def test_with_no_model_every_text_is_kept_and_the_gold_says_so(example):
    top = example.researcher.gold()[0]["gold"][0]
    assert top["reason"] == "ann doubts 5\n\nbob doubts 5\n\ncy doubts 5"
    assert (top["merge"]["method"], "no merge model" in top["merge"]["note"]) == ("verbatim", True)


def test_agreement_follows_submissions_and_says_what_it_rests_on(example):
    measured = agreement(example)
    assert measured["alpha"]["value"] == pytest.approx(0.704545, abs=1e-6)
    assert measured["pairs"][0]["disagreement"]["value"] == pytest.approx(0.2)
    assert (measured["logs"], measured["stale"]) == (1, False)
    assert measured["left_out"] == {"fewer than two annotations": 1}


def test_a_snapshot_that_is_behind_says_so_and_the_command_is_never_behind(example):
    example.ann.label(1)
    example.bob.label(1)
    assert (agreement(example)["logs"], agreement(example)["stale"]) == (1, True)
    assert "still being counted" in example.admin.pages.get("/projects/study/results/").text
    fresh = statistics.fresh_agreement(example.project)
    assert (fresh.logs, fresh.pairs[0].annotators) == (2, ("ann", "bob"))
    run_jobs()
    assert (agreement(example)["logs"], agreement(example)["stale"]) == (2, False)


def test_a_submission_recounts_only_its_own_log(example):
    Tally.objects.update(marked={"untouched": []})
    example.ann.label(1)
    run_jobs()
    assert example.log("one").tally.marked == {"untouched": []}
    assert example.log("unread").tally.marked == {"A04": [1]}


def test_a_draft_is_no_vote(study):
    study.add_logs("one")
    study.ann.label(1)
    study.bob.mark(study.bob.claim(), 2)
    [log] = study.researcher.gold(min_annotators=1)
    assert [(step["step"], step["consensus"]) for step in log["gold"]] == [(1, 1.0)]


def test_removing_annotators_changes_no_label_and_no_statistic(example):
    before = example.researcher.download(), statistics.fresh_agreement(example.project)
    for person in (example.ann, example.bob):
        members.change_member(person.member, by=None, removed=True)
    assert (example.researcher.download(), statistics.fresh_agreement(example.project)) == before


def test_when_nobody_marks_anything_alpha_is_undefined_with_a_reason(study):
    study.add_logs("one")
    for person in (study.ann, study.bob, study.cy):
        person.label()
    run_jobs()
    measured = json.loads(
        study.researcher.call("GET", "agreement/").content, parse_constant=pytest.fail
    )
    assert (measured["alpha"]["value"], measured["raw_agreement"]["value"]) == (None, 1)
    assert measured["alpha"]["reason"] in study.admin.pages.get("/projects/study/results/").text
    assert study.researcher.gold()[0]["gold"] == []


def test_two_people_with_no_log_in_common_have_no_number(study):
    study.add_logs("one", "two")
    study.add_labels("one,x,1,,r\none,y,1,,r\ntwo,y,1,,r\ntwo,z,2,,r\n")
    matrix = study.admin.pages.get("/projects/study/results/").context["matrix"]
    assert [cell.pair and cell.pair.disagreement.value for cell in matrix[0][1]] == [None, 0, None]


def test_awkward_text_goes_out_and_comes_back_identical(study):
    text = "=SUM(1) 渡轮 🙂\u00a0\u2028end "
    study.add_logs(a_log("one", task=text))
    study.ann.label(1, reason=text)
    [log] = read_gold([a_file("gold.jsonl", study.researcher.download(min_annotators=1))])
    assert log.task == log.gold[0].reason == log.gold[0].perspectives[0].reason == text


def test_a_run_is_scored_against_the_live_gold(example):
    def scored(data):
        run = SimpleUploadedFile("run.jsonl", data.encode())
        return example.researcher.api.post("/api/v1/projects/study/score/", {"files": run}).json()

    samples = [[7, 8], [8, 3], [8, 6, 2]]
    report = scored(lines(*({"log": "one", "steps": [{"step": n} for n in s]} for s in samples)))
    assert report["runs"][0]["metrics"]["ndcg@5"]["value"] == pytest.approx(0.322799, abs=1e-6)
    assert report["left_out"] == {"fewer than 3 annotations": 1}
    assert scored("prose")["detail"].startswith("run.jsonl: not a predictions file")


def test_an_export_with_nothing_in_it_says_why(example):
    reply = example.researcher.call("POST", "exports/", min_annotators=4)
    assert (reply.status_code, "The most on any log is 3" in reply.json()["detail"]) == (409, True)
    assert not Export.objects.exists()


def test_an_export_is_never_downloaded_half_written(example, monkeypatch):
    def fill_the_disk(logs, stream, progress):
        stream.write(b"half a line")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("annotate.gold.exports.write_gold", fill_the_disk)
    export = f"exports/{example.researcher.call('POST', 'exports/').json()['id']}/"
    assert example.researcher.call("GET", f"{export}file/").status_code == 409
    run_jobs()
    assert example.researcher.call("GET", f"{export}file/").status_code == 409
    assert "No space left" in example.researcher.call("GET", export).json()["job"]["error"]
    assert Job.objects.get(kind="gold.export").state == "failed"


def test_a_logs_results_show_references_and_skips_apart_from_votes(study):
    study.add_logs(a_log("one", references=[{"step": 2, "reason": "From the benchmark"}]))
    study.ann.call("POST", f"{study.ann.claim()}skip/", reason="Not my field")
    results = study.researcher.call("GET", "results/one/").json()
    assert (results["log"]["gold"], results["complete"]) == ([], False)
    assert results["skips"] == [{"annotator": "A04", "reason": "Not my field"}]
    page = study.researcher.pages.get(f"/projects/study/logs/{study.log('one').pk}/results/").text
    assert "From the benchmark" in page
    assert "Not my field" in page
