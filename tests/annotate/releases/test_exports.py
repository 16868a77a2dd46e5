from annotate.jobs.models import Job
from annotate.releases.models import Export
from attribution.formats import read_gold
from tests.study import a_file, a_log, run_jobs


def test_awkward_text_goes_out_and_comes_back_identical(study):
    text = "=SUM(1) 渡轮 🙂\u00a0\u2028end "
    study.add_logs(a_log("one", task=text))
    study.ann.label(1, reason=text)
    [log] = read_gold([a_file("gold.jsonl", study.researcher.download(min_annotators=1))])
    assert log.task == log.gold[0].reason == log.gold[0].perspectives[0].reason == text


def test_an_export_with_nothing_in_it_says_why(example):
    reply = example.researcher.call("POST", "exports/", min_annotators=4)
    assert (reply.status_code, "The most on any log is 3" in reply.json()["detail"]) == (409, True)
    assert not Export.objects.exists()


def test_an_export_is_never_downloaded_half_written(example, monkeypatch):
    def fill_the_disk(output):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("annotate.releases.writing.Output.as_file", fill_the_disk)
    export = f"exports/{example.researcher.call('POST', 'exports/').json()['id']}/"
    assert example.researcher.call("GET", f"{export}file/").status_code == 409
    run_jobs()
    assert example.researcher.call("GET", f"{export}file/").status_code == 409
    assert "No space left" in example.researcher.call("GET", export).json()["job"]["error"]
    assert Job.objects.get(kind="releases.export").state == "failed"
