import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.gold.assembly import gold_of
from annotate.gold.progress import review_progress
from annotate.projects.models import Role
from tests.annotate.gold.deeds import approve_all, do
from tests.study import a_log

MARKS = {
    "agreed": ([1], [1]),
    "mild": ([1, 2], [1]),
    "wild": ([1, 2], [3]),
    "split": ([4], []),
    "clean": ([], []),
    "half": ([1],),
}


@pytest.fixture
def labelled(study):
    study.set(annotators_per_log=2)
    study.add_logs(*MARKS)
    study.add_labels(
        "".join(
            f"{log},{who},{step},,{step and who}\n"
            for log, readings in MARKS.items()
            for who, steps in zip("xy", readings, strict=False)
            for step in steps or [""]
        )
    )
    return study


def names(person, query=""):
    return [each["log"] for each in person.call("GET", f"review/?{query}").json()["results"]]


def test_the_most_disputed_log_comes_first(labelled):
    queue = labelled.researcher.call("GET", "review/").json()
    assert [each["log"] for each in queue["results"]] == ["wild", "split", "mild", "agreed"]
    counts = {"steps": 2, "disputed": 1, "approved": 0, "unreviewed": 2, "stale": 0}
    assert queue["results"][2] == {"log": "mild", "annotations": 2, "counts": counts}
    assert names(labelled.researcher, "incomplete=true")[-2:] == ["agreed", "half"]
    assert labelled.researcher.call("GET", "review/?state=any").status_code == 400


def test_the_queue_follows_reviews_votes_and_retirement(labelled):
    reviewer = labelled.reviewer
    approve_all(reviewer, "mild")
    approve_all(reviewer, "agreed")
    labelled.add_labels("agreed,z,1,,More\n")
    labelled.project.logs.filter(name="split").update(retired=True)
    assert {state: names(reviewer, f"state={state}") for state in ("", "stale", "approved")} == {
        "": ["wild", "agreed"],
        "stale": ["agreed"],
        "approved": ["mild"],
    }
    sizes = {"to_review": 2, "stale": 1, "approved": 1, "all": 4, "withheld": 0}
    assert reviewer.call("GET", "review/").json()["sizes"] == sizes
    assert [log.name for log in labelled.project.logs.filter(approved=True)] == ["mild"]


def test_next_goes_down_the_queue_and_round_to_its_start(labelled):
    def after(name):
        page = labelled.reviewer.pages.get(f"/projects/study/review/{labelled.log(name).pk}/")
        return page.context["next_log"].name

    assert [after(name) for name in ("wild", "split", "agreed")] == ["split", "mild", "wild"]
    approve_all(labelled.reviewer, "split")
    assert [after(name) for name in ("wild", "split")] == ["mild", "mild"]


def test_a_log_that_the_viewer_could_revise_gives_nothing_away(study):
    study.set(annotators_per_log=2)
    study.add_logs("one")
    blind = study.join("blind", Role.REVIEWER)
    blind.label(1)
    study.add_logs(a_log("one") | {"id": "copy"})
    study.add_labels("one,x,1,,r\ncopy,x,1,,r\ncopy,y,1,,r\n")

    def everything():
        queries = [f"?state={state}" for state in ("to_review", "stale", "approved", "withheld")]
        pages = (blind.pages.get(f"/projects/study/review/{query}").text for query in queries)
        lines = [line for page in pages for line in page.splitlines() if "csrf" not in line]
        return lines, [blind.call("GET", f"review/{query}").json() for query in queries]

    before = everything()
    assert before[1][-1]["results"] == [
        {"log": name, "annotations": 2, "counts": None} for name in ("one", "copy")
    ]
    approve_all(study.reviewer)
    study.add_labels("copy,x,2,,r\ncopy,x,3,,r\n", replace=True)
    assert everything() == before
    assert do(blind, "comment", 1, text="Blind").json()["code"] == "confirmation_needed"
    blind.call("POST", "review/logs/one/")
    assert names(blind, "state=all") == ["copy", "one"]


def test_progress_is_exact_before_any_job_has_run(study):
    study.add_logs("one", "two", "unread")
    study.ann.label(1, 2)
    study.ann.label(3)
    do(study.reviewer, "approve", 1)
    do(study.reviewer, "approve", 2)
    study.bob.label(2, 4)
    assert dict(review_progress(study.project.logs.all())) == {
        "steps": 4,
        "approved": 1,
        "unreviewed": 2,
        "stale": 1,
        "logs_unreviewed": 2,
        "logs_stale": 1,
    }
    assert review_progress(study.project.logs.filter(name="unread")).steps == 0


def test_more_rows_take_no_more_queries(labelled):
    def queries(action):
        action()
        with CaptureQueriesContext(connection) as made:
            action()
        return len(made)

    def page(path):
        return queries(lambda: labelled.reviewer.pages.get(f"/projects/study/review/{path}"))

    for log in ("wild", "split"):
        approve_all(labelled.reviewer, log)
    assert page("?state=approved") == page("?state=all")
    assert page(f"{labelled.log('wild').pk}/") == page(f"{labelled.log('split').pk}/")
    logs = list(labelled.project.logs.all())
    assert queries(lambda: gold_of(logs)) == queries(lambda: gold_of(logs[:1]))
