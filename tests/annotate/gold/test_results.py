import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.study import a_log, lines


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


def test_a_draft_is_no_vote(study):
    study.add_logs("one")
    study.ann.label(1)
    study.bob.mark(study.bob.claim(), 2)
    [log] = study.researcher.gold(min_annotators=1)
    assert [(step["step"], step["consensus"]) for step in log["gold"]] == [(1, 1.0)]


def test_a_run_is_scored_against_the_live_gold(example):
    def scored(data):
        run = SimpleUploadedFile("run.jsonl", data.encode())
        return example.researcher.api.post("/api/v1/projects/study/score/", {"files": run}).json()

    samples = [[7, 8], [8, 3], [8, 6, 2]]
    report = scored(lines(*({"log": "one", "steps": [{"step": n} for n in s]} for s in samples)))
    assert report["runs"][0]["metrics"]["ndcg@5"]["value"] == pytest.approx(0.322799, abs=1e-6)
    assert report["left_out"] == {"fewer than 3 annotations": 1}
    assert scored("prose")["detail"].startswith("run.jsonl: not a predictions file")


def test_a_logs_results_show_references_and_skips_apart_from_votes(study):
    study.add_logs(a_log("one", references=[{"step": 2, "reason": "From the benchmark"}]))
    study.ann.call("POST", f"{study.ann.claim()}skip/", reason="Not my field")
    results = study.researcher.call("GET", "results/one/").json()
    assert (results["log"]["gold"], results["complete"]) == ([], False)
    assert results["skips"] == [{"annotator": "A04", "reason": "Not my field"}]
    page = study.researcher.pages.get(f"/projects/study/logs/{study.log('one').pk}/results/").text
    assert "From the benchmark" in page
    assert "Not my field" in page
