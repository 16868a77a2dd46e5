"""A run's samples as a file, for the pages and the API alike."""

import tempfile

from django.http import FileResponse
from django.utils.text import slugify

from annotate.labeling import blindness
from annotate.projects import audit
from annotate.projects.models import Member, Topic
from annotate.runs import origins, queries, samples
from annotate.runs.models import Run
from attribution.formats import dump_line


def predictions(member: Member, run: Run, *, confirmed: bool = False) -> FileResponse:
    queries.require_scored(run)
    blindness.reveal(member, samples.logs_of(run), confirmed=confirmed, what="predictions")
    origin = origins.of_run(run)
    # Written first, so that a fault on the way is an error and not a short file.
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    for sample in samples.each(run, blindness.revealed(member, samples.logs_of(run))):
        file.write(dump_line(sample.model_copy(update={"origin": sample.origin or origin})))
    file.seek(0)
    text = f"Downloaded the predictions of the run {run.name}."
    audit.record(Topic.DOWNLOADS, member.user, member.project, text)
    name = f"{slugify(run.name, allow_unicode=True) or 'run'}.jsonl"
    return FileResponse(file, as_attachment=True, filename=name, content_type="application/jsonl")
