import json
import random
from dataclasses import replace
from functools import partial

import pytest

from annotate.jobs.models import Job
from annotate.logs.models import Log
from annotate.projects import services
from annotate.projects.models import Project
from annotate.tracing import converting
from annotate.tracing.models import RawSpan, SendingToken, Trace
from tests.runs import a_sample, add_run
from tests.study import a_file, a_log, at_once, run_jobs
from tests.tracing import TRACE, Sender, a_span, answers, batch, chat, let_pass, root

ONE = f"traces/{TRACE}/"
KEY = "sk-proj-" + "Zq7xT2mK9vB4nR8wL3cY6hD1" * 2


def shown(study):
    return study.admin.call("GET", ONE).json()


@pytest.fixture
def logged(study, sender):
    sender.send(root(), chat(2), chat(4))
    let_pass(minutes=1)
    return study.log(TRACE)


def test_each_new_span_puts_the_log_off_until_the_trace_is_quiet(study, sender):
    sender.send(chat(3), root())
    let_pass(seconds=20)
    sender.send(chat(2))
    let_pass(seconds=20)
    assert (shown(study)["state"], Log.objects.count()) == ("gathering", 0)
    sender.send(chat(2))
    let_pass(seconds=11)
    assert (shown(study)["state"], shown(study)["spans"]) == ("logged", 3)
    assert answers(study.log(TRACE)) == ["Answer 2", "Answer 3"]


def test_a_trace_waits_for_its_root_and_no_longer_once_that_has_come(study, sender):
    sender.send(chat(2))
    let_pass(minutes=10)
    assert (shown(study)["state"], Log.objects.count()) == ("waiting", 0)
    sender.send(root())
    let_pass(minutes=1)
    assert "incomplete" not in study.log(TRACE).details


def test_a_trace_whose_root_never_comes_gives_a_log_that_says_so(study, sender):
    sender.send(chat(2))
    let_pass(minutes=1)
    let_pass(minutes=30)
    assert "may be missing" in " ".join(shown(study)["logs"][0]["warnings"])
    assert "may be missing" in json.loads(study.log(TRACE).details)["metadata"]["incomplete"]


def test_a_repeated_batch_changes_nothing(study, sender, logged):
    before = shown(study)
    assert sender.send(chat(4), root()) == {}
    assert shown(study) == before
    let_pass(minutes=1)
    assert Log.objects.get() == logged


def test_late_spans_replace_a_log_that_nobody_has_and_keep_its_steering(study, sender, logged):
    Log.objects.update(priority=1)
    sender.send(chat(3))
    let_pass(minutes=1)
    log = Log.objects.get()
    assert (log.name, log.priority) == (TRACE, 1)
    assert answers(log) == ["Answer 2", "Answer 3", "Answer 4"]


@pytest.mark.parametrize("use", ["claim", "prediction"])
def test_late_spans_stand_beside_a_log_that_is_in_use(study, sender, logged, use):
    if use == "claim":
        study.ann.claim()
    else:
        add_run(study, a_sample(TRACE, 0))
    for number in (3, 5):
        sender.send(chat(number))
        let_pass(minutes=1)
    first, second = Log.objects.order_by("pk")
    assert (first, answers(first)) == (logged, ["Answer 2", "Answer 4"])
    assert answers(second) == ["Answer 2", "Answer 3", "Answer 4", "Answer 5"]
    assert [each["id"] for each in shown(study)["logs"]] == [TRACE, second.name]
    assert second.name.startswith(f"{TRACE}~")
    assert "stands beside" in study.admin.pages.get("/projects/study/imports/traces/").text
    assert study.admin.call("DELETE", ONE).status_code == 409
    assert Log.objects.count() == 2


def test_a_late_span_that_adds_no_step_makes_no_second_log(study, sender, logged):
    study.ann.claim()
    sender.send(a_span(9, {"http.request.method": "POST"}, parent=2, name="POST"))
    let_pass(minutes=1)
    assert (Log.objects.get(), shown(study)["logs"][0]["spans"]) == (logged, 4)


def test_a_span_that_comes_during_the_conversion_is_not_left_out(study, sender, monkeypatch):
    convert = converting.convert
    monkeypatch.setattr(converting, "convert", lambda t: (convert(t), sender.send(chat(3)))[0])
    sender.send(root(), chat(2))
    let_pass(minutes=1)
    assert shown(study)["state"] == "gathering"
    let_pass(minutes=1)
    assert answers(Log.objects.get()) == ["Answer 2", "Answer 3"]


def test_an_imported_log_of_the_same_id_is_never_replaced(study, sender):
    study.add_logs(a_log(TRACE))
    sender.send(root(), chat(2))
    let_pass(minutes=1)
    assert (study.log(TRACE).step_count, Log.objects.count()) == (9, 2)


def test_a_trace_that_came_in_a_file_is_not_doubled_and_the_import_can_be_undone(study, sender):
    study.load("logs", a_file("trace.json", json.dumps(batch(root(), chat(2)))))
    sender.send(root(), chat(2))
    let_pass(minutes=1)
    source = Log.objects.get().source_id
    assert study.admin.call("DELETE", f"imports/{source}/").status_code == 204
    assert study.admin.call("POST", ONE).status_code == 202
    let_pass(minutes=1)
    assert answers(Log.objects.get()) == ["Answer 2"]


def test_traced_logs_are_no_imports_on_the_page(study, logged):
    assert "Earlier imports" not in study.admin.pages.get("/projects/study/imports/").text
    assert study.admin.call("DELETE", f"imports/{logged.source_id}/").status_code == 404


def test_a_trace_with_no_content_says_why_and_takes_content_later(study, sender):
    sender.send(root(), a_span(2, {"gen_ai.operation.name": "chat"}))
    let_pass(minutes=1)
    assert shown(study)["state"] == "refused"
    assert "content" in shown(study)["reason"]
    sender.send(chat(3))
    let_pass(minutes=1)
    assert (shown(study)["reason"], answers(study.log(TRACE))) == ("", ["Answer 3"])


@pytest.mark.parametrize("limit", ["STEPS", "LOG_BYTES", "TRACE_BYTES"])
def test_a_trace_over_a_limit_is_kept_for_another_try(study, sender, settings, limit):
    usual = settings.LIMITS
    settings.LIMITS = replace(settings.LIMITS, **{limit.lower(): 1})
    sender.send(root(), chat(2), chat(3))
    let_pass(minutes=1)
    let_pass(days=29)
    assert f"RASHOMON_MAX_{limit}" in shown(study)["reason"]
    assert len(study.admin.call("GET", f"{ONE}spans/").getvalue().splitlines()) == 3
    settings.LIMITS = usual
    study.admin.call("POST", ONE)
    let_pass(seconds=0)
    assert answers(study.log(TRACE)) == ["Answer 2", "Answer 3"]


def test_a_job_that_keeps_failing_leaves_no_trace_gathering(study, sender, monkeypatch):
    monkeypatch.setattr(converting, "convert", lambda trace: 1 / 0)
    sender.send(root(), chat(2))
    for _ in range(3):
        let_pass(minutes=5)
    assert shown(study)["state"] == "refused"
    assert "unexpected fault" in shown(study)["reason"]


def test_an_archived_project_gains_no_log(study, sender):
    sender.send(root(), chat(2))
    study.set(state="archived")
    let_pass(minutes=1)
    assert "archived" in shown(study)["reason"]
    assert not Log.objects.exists()


@pytest.mark.parametrize("masking", [True, False])
def test_credentials_are_masked_unless_that_is_turned_off(study, sender, masking):
    if not masking:
        study.admin.call("PUT", "tracing/", mask_credentials=False)
    sender.send(root(name=f"run {KEY}"), chat(2, f"Answer with {KEY}"))
    let_pass(minutes=1)
    assert answers(study.log(TRACE)) == [f"Answer with {'[masked]' if masking else KEY}"]
    assert bool(shown(study)["logs"][0]["masked"]) == masking
    assert KEY not in shown(study)["title"]


def test_raw_spans_are_dropped_and_a_repeat_is_still_known(study, sender, logged):
    let_pass(days=6)
    assert not RawSpan.objects.filter(content="").exists()
    let_pass(days=1)
    assert set(RawSpan.objects.values_list("content", flat=True)) == {""}
    assert not Job.objects.exists()
    sender.send(root(), chat(2))
    assert (shown(study)["state"], shown(study)["kept_until"]) == ("logged", None)

    sender.send(chat(3))
    let_pass(minutes=1)
    assert "no whole log" in shown(study)["reason"]
    assert Log.objects.get() == logged
    assert b"Answer 3" in study.admin.call("GET", f"{ONE}spans/").getvalue()
    let_pass(days=30)
    assert study.admin.call("GET", f"{ONE}spans/").status_code == 409


def test_removing_a_trace_takes_its_spans_and_its_log(study, logged):
    assert study.admin.call("DELETE", ONE).status_code == 204
    assert (Log.objects.count(), RawSpan.objects.count()) == (0, 0)


def test_erasing_the_project_takes_everything(study, sender, logged):
    study.ann.claim()
    sender.send(chat(2, trace="ab" * 16))
    services.delete_project(study.project, "Study", by=None)
    assert sender.post("{}").status_code == 401
    run_jobs()
    for model in (Project, Trace, RawSpan, SendingToken, Log):
        assert not model.objects.exists()


def test_batches_that_race_repeat_and_come_in_any_order_give_each_log_once(shared_study):
    sender, keys = Sender(shared_study), [f"{n:032x}" for n in range(1, 5)]
    spans = [root(trace=key) for key in keys]
    spans = (spans + [chat(n, trace=key) for key in keys for n in range(2, 9)]) * 2
    random.Random(0).shuffle(spans)
    quiet = partial(let_pass, minutes=1)
    for half in (spans[:32], spans[32:]):
        at_once(quiet, *(partial(sender.send, *half[start::4]) for start in range(4)))
        quiet()
    assert list(Trace.objects.values_list("state", "span_count")) == [("logged", 8)] * 4
    assert {log.name: answers(log) for log in Log.objects.all()} == {
        key: [f"Answer {n}" for n in range(2, 9)] for key in keys
    }
