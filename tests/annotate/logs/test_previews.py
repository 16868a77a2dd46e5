from datetime import timedelta

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotate.jobs.models import Job
from annotate.logs.models import Import, Step
from tests.study import a_log, lines, run_jobs

KEY = "ghp_" + "a1B" * 12
LOGS = [
    a_log("leaky", succeeded=False, references=[{"step": 1, "reason": "REFERENCE"}])
    | {"steps": [{"agent": "<b>A</b>", "content": f"Use {KEY} now"}] * 7},
    a_log("fine", succeeded=True),
    a_log("unknown"),
]


def upload(study, text=None, **options):
    file = SimpleUploadedFile("logs.jsonl", (text or lines(*LOGS)).encode())
    reply = study.admin.api.post("/api/v1/projects/study/imports/", {"files": file, **options})
    run_jobs()
    return f"imports/{reply.json()['id']}/"


def kept(batch):
    return default_storage.exists(batch.files[0]["path"])


def test_a_preview_says_what_was_found_and_stores_no_log(study):
    found = study.admin.call("GET", upload(study, preview=True)).json()
    preview = found["preview"]
    assert [preview[name] for name in ("logs", "succeeded", "failed")] == [3, 1, 1]
    assert (preview["credentials"], preview["first_with_credentials"]) == (
        {"GitHub token": 7},
        ["leaky"],
    )
    [format] = preview["formats"]
    assert (format["format"], format["steps"], len(format["first_steps"])) == ("rashomon", 7, 5)
    page = study.admin.pages.get(found["page"]).text
    assert "&lt;b&gt;A" in page
    assert KEY not in page + str(found)
    assert "REFERENCE" not in page + str(found)
    assert not study.project.logs.exists()


@pytest.mark.parametrize("previewed", [True, False])
def test_successes_are_left_out_and_credentials_masked_with_no_original_kept(study, previewed):
    choices = {"only_failed": True, "mask_credentials": True}
    address = upload(study, preview=True) if previewed else upload(study, **choices)
    for _ in range(2 * previewed):
        assert study.admin.call("POST", address, **choices).status_code == 202
    run_jobs()
    report = study.admin.call("GET", address).json()["report"]
    assert (report["imported"], report["duplicates"], report["warnings"]) == (2, 0, 0)
    assert report["notes"] == ["Left out 1 run that succeeded.", "Masked 7 credentials in 1 log."]
    assert Step.objects.filter(content="Use [masked] now").count() == 7
    assert not kept(Import.objects.get())


def test_unasked_everything_is_kept_and_a_credential_is_a_warning(study):
    report = study.admin.call("GET", upload(study)).json()["report"]
    [problem] = report["problems"]
    assert (report["imported"], problem["place"]) == (3, "line 1")
    assert problem["cause"] == "holds text that looks like a credential (GitHub token)"
    assert kept(Import.objects.get())


def test_a_discarded_or_forgotten_preview_leaves_nothing(study):
    first, _ = upload(study, preview=True), upload(study, preview=True)
    batches = list(Import.objects.all())
    assert study.admin.call("DELETE", first).status_code == 204
    Job.objects.update(finished_at=timezone.now() - timedelta(days=2))
    upload(study, lines(a_log("later")))
    assert (Import.objects.count(), list(map(kept, batches))) == (1, [False, False])


def test_an_unknown_file_is_described_with_the_smallest_log(study):
    found = study.admin.call("GET", upload(study, '{"colour": "red"}', preview=True)).json()
    page = study.admin.pages.get(found["page"]).text
    assert "JSON with the fields &quot;colour&quot;. The smallest log is" in page
    assert ">Import</button>" not in page


def test_no_message_about_a_file_quotes_a_credential(study):
    assert KEY not in study.admin.call("GET", upload(study, f"GH={KEY}\n")).text


def test_masked_gold_keeps_its_labels_and_they_are_masked_too(study):
    view = {"annotator": "p1", "reason": f"It leaks {KEY}", "quote": f"Use {KEY}"}
    entry = {"step": 0, "agent": "A", "votes": 1, "consensus": 1, "rank": 1, **view}
    gold = LOGS[0] | {"annotators": ["p1"], "gold": [entry | {"perspectives": [view]}]}
    upload(study, lines(gold), mask_credentials=True)
    [log] = study.researcher.gold(min_annotators=1)
    assert log["gold"][0]["perspectives"][0]["quote"] == "Use [masked]"
    assert not [model for model in apps.get_models() if KEY in str([*model.objects.values()])]
