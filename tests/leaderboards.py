"""Asking for a board, and waiting until it is counted."""

from urllib.parse import urlencode

from tests.runs import a_sample, add_run
from tests.study import run_jobs

LOGS = [f"log{n}" for n in range(8)]


def counted(person, path="", **query):
    person.call("GET", f"leaderboard/?{urlencode(query)}")
    run_jobs()
    return person.call("GET", f"leaderboard/{path}?{urlencode(query)}")


def page(person, **query):
    counted(person, **query)
    return person.pages.get("/projects/study/leaderboard/", query).text


def label(study):
    """On each log, two people mark step 2 or 3 by turns, and one of them step 7 as well."""
    study.add_logs(*LOGS)
    marks = (("x", 0), ("y", 0), ("y", 7))
    rows = (f"{log},{who},{s or 2 + n % 2},,r\n" for n, log in enumerate(LOGS) for who, s in marks)
    study.add_labels("".join(rows))


def a_run(study, name, right, logs=LOGS, **described):
    """It is right on the first `right` logs."""
    tries = [a_sample(log, 2 + n % 2 if n < right else 6) for n, log in enumerate(logs)]
    return add_run(study, *tries, name=name, **{"against": "live:2"} | described)
