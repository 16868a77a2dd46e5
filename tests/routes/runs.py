from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.runs import bringing
from tests.routes.table import ADMINS, SIGHTED, STAFF, Route
from tests.runs import a_planted_run, a_sample, add_run
from tests.study import a_file, lines, run_jobs


def the_run(study):
    return {"run_id": a_planted_run(study).pk}


def a_run_with_gaps(study):
    if not (run := study.project.runs.filter(name="gaps").first()):
        sample = {"log": "one", "steps": [{"step": 99, "reason": "MODEL-REASON"}]}
        files = [a_file("gaps.jsonl", lines(sample))]
        run = bringing.bring(study.project, files, by=None, ask_first=True)
        run_jobs()
    return {"run_id": run.pk}


def two_runs(study):
    other = add_run(study, a_sample("one", 1), name="Other")
    return {"name": "Both", "runs": [a_planted_run(study).pk, other.pk]}


def an_upload():
    return SimpleUploadedFile("run.jsonl", b'{"log": "one", "steps": [{"step": 1}]}')


_RUN = {"values": the_run}
_SAMPLES = {"values": the_run, "shows": ("MODEL-REASON", "MODEL-ACTION")}
_BOTH_WAYS = {"GET": SIGHTED, "POST": STAFF}
_CHANGE = {"name": "Renamed", "against": "references"}

ROUTES = {
    "runs": Route({"GET": STAFF, "POST": STAFF}, two_runs, plant=a_planted_run),
    "bring-run": Route({"GET": STAFF}),
    "run": Route({"GET": STAFF, "POST": ADMINS}, _CHANGE, **_RUN),
    "accept-run": Route({"POST": ADMINS}, values=a_run_with_gaps),
    "read-run-again": Route({"POST": ADMINS}, values=a_run_with_gaps),
    "delete-run": Route({"POST": ADMINS}, **_RUN),
    "run-predictions": Route(
        {"GET": STAFF, "POST": STAFF}, {"reveal": ""}, reveals=_BOTH_WAYS, **_SAMPLES
    ),
    "api-runs": Route({"GET": STAFF, "POST": STAFF}, files=an_upload, plant=a_run_with_gaps),
    "api-ensembles": Route({"POST": STAFF}, two_runs),
    "api-run": Route({"GET": STAFF, "PATCH": ADMINS, "DELETE": ADMINS}, _CHANGE, **_RUN),
    "api-accept-run": Route({"POST": ADMINS}, values=a_run_with_gaps),
    "api-run-predictions": Route(_BOTH_WAYS, reveals=_BOTH_WAYS, **_SAMPLES),
}
