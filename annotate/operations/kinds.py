"""Each kind of job in words, with the way to what it belongs to."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import QuerySet

from annotate.jobs.models import Job
from annotate.logs.models import Import, Log
from annotate.operations import reopening, subjects
from annotate.operations.subjects import Subject
from annotate.projects.models import Project
from annotate.releases.models import Export, Release
from annotate.runs.models import Report, Run
from annotate.tracing.models import Trace


@dataclass(frozen=True)
class Owner:
    argument: str
    """The job's argument that holds its row number, or a list of them from one project."""
    rows: QuerySet[Any]
    subject: Callable[[Any, Job], Subject]

    def number_in(self, job: Job) -> int | None:
        value = job.arguments.get(self.argument)
        number: int | None = next(iter(value), None) if isinstance(value, list) else value
        return number


@dataclass(frozen=True)
class Kind:
    words: str
    owner: Owner | None = None
    changes: bool = False
    """Whether it changes what an archived project holds."""
    reopen: Callable[[Any, Job], None] | None = None
    obstacle: str = ""


ERASING = "oversight.erase_project"
UNKNOWN = Kind("Work of another version", obstacle="This version of Rashomon cannot do it.")

_PROJECT = Owner("project_id", Project.objects.all(), subjects.of_project)
_LOG = Owner(
    "log_id", Log.objects.select_related("project").defer("task", "details"), subjects.of_log
)
_LOGS = replace(_LOG, argument="log_ids")
_IMPORT = Owner(
    "import_id",
    Import.objects.select_related("project").defer("files", "preview"),
    subjects.of_import,
)
_EXPORT = Owner("export_id", Export.objects.select_related("member__project"), subjects.of_export)
_RELEASE = Owner("release_id", Release.objects.select_related("project"), subjects.of_release)
_REPORT = Owner(
    "report_id", Report.objects.select_related("project").defer("content"), subjects.of_report
)
_INTAKE = Owner(
    "run_id",
    Run.objects.select_related("project", "intake").defer("intake__files", "intake__check_found"),
    subjects.of_intake,
)
_LAUNCH = Owner("run_id", Run.objects.select_related("project"), subjects.of_launch)
_MERGE_RUN = Owner("run_id", subjects.merge_runs(), subjects.of_merge_run)
_REMERGE = Owner("remerge_id", subjects.remerges(), subjects.of_remerge)
_TRACE = Owner("trace_id", Trace.objects.select_related("project"), subjects.of_trace)

KINDS = {
    "accounts.mail_reset": Kind(
        "Email a password reset link",
        obstacle="A link must not come unasked. They can ask again, or an admin can issue one.",
    ),
    "agreement.recount": Kind("Recount agreement", _LOGS),
    "agreement.snapshot": Kind("Measure agreement", _PROJECT),
    "agreement.filtered_snapshot": Kind("Measure agreement for a reader", _PROJECT),
    "gold.refresh": Kind("Update the consensus", _LOGS),
    "gold.catch_up": Kind("Update the consensus for a new target", _PROJECT),
    "gold.merge": Kind("Merge a log’s texts with a model", _LOG, changes=True),
    "gold.merge_again": Kind("Merge a step again with a model", _REMERGE, changes=True),
    "gold.merge_project": Kind("Merge the project’s texts with a model", _MERGE_RUN, changes=True),
    "judging.judge": Kind("Judge a run", replace(_LAUNCH, subject=subjects.of_judging)),
    "launching.shift": Kind("Make a run with a model", _LAUNCH),
    "launching.compute": Kind("Make a run", _LAUNCH),
    "logs.preview": Kind("Preview an import", _IMPORT, changes=True),
    "logs.discard_originals": Kind(
        "Delete the originals of a masked import", replace(_IMPORT, subject=subjects.of_originals)
    ),
    "operations.discard_files": Kind("Delete files that are no longer needed"),
    ERASING: Kind("Erase a deleted project", _PROJECT),
    "releases.import": Kind("Import", _IMPORT, changes=True),
    "releases.export": Kind("Export the gold", _EXPORT),
    "releases.freeze": Kind("Freeze a release", _RELEASE),
    "releases.complete": Kind("Write a release’s other formats", _RELEASE),
    "runs.report": Kind("Count a report on runs", _REPORT),
    "runs.read": Kind("Read a run", _INTAKE, changes=True, reopen=reopening.run),
    "runs.pool": Kind("Pool runs", _INTAKE, changes=True, reopen=reopening.ensemble),
    "tracing.gather": Kind("Make a log of a trace", _TRACE, changes=True, reopen=reopening.trace),
    "tracing.drop_spans": Kind("Drop old spans", replace(_PROJECT, subject=subjects.of_old_spans)),
}
