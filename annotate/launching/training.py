"""Training the ranker for a run, and handing its weights out."""

import io
import tempfile
import zipfile
from pathlib import Path

from django.db.models import QuerySet
from django.http import FileResponse
from django.utils.text import slugify

from annotate.jobs.running import Progress
from annotate.labeling import blindness
from annotate.launching import shifts
from annotate.launching.headings import headings
from annotate.launching.models import Training
from annotate.logs.models import Log
from annotate.projects import audit
from annotate.projects.models import Member, Topic
from annotate.refusals import Conflict, NotFound
from annotate.runs import variants
from annotate.runs.models import Run, RunState
from annotate.runs.services import set_state
from attribution.methods.ranker import Ranker, Weights
from attribution.methods.ranker.stored import FILE, NAME
from attribution.methods.weights import writing


def trained(run: Run, progress: Progress) -> Ranker:
    """The first weights to be stored stand, so all of a run's samples come from the same."""
    stored = Training.objects.filter(run=run).first() or _train(run, progress)
    try:
        return Ranker(Weights.loads(bytes(stored.weights)))
    except ValueError as error:  # after an upgrade
        raise Conflict(f"{error} To do that, make a new run.") from None


def taught_by(run: Run) -> QuerySet[Log]:
    """The logs whose labels its weights could give away."""
    read = Training.objects.filter(run=run).values_list("logs", flat=True).first()
    if read is None:
        raise NotFound("This run has trained no weights.")
    return run.project.logs.filter(pk__in=read)


def download(member: Member, run: Run, *, confirmed: bool = False) -> FileResponse:
    """A zip of the folder that `--weights` takes. Trees remember labels, so it is a reveal."""
    blindness.reveal(member, taught_by(run), confirmed=confirmed, what="trained weights")
    name, packed = f"{slugify(run.name, allow_unicode=True) or 'run'}-weights", io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, NAME)
        with writing(folder, NAME) as draft:
            (draft / FILE).write_bytes(Training.objects.get(run=run).weights)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(folder.iterdir()):
                archive.write(file, f"{name}/{file.name}")
    packed.seek(0)
    text = f"Downloaded the weights of the run {run.name}."
    audit.record(Topic.DOWNLOADS, member.user, member.project, text)
    return FileResponse(
        packed, as_attachment=True, filename=f"{name}.zip", content_type="application/zip"
    )


def _train(run: Run, progress: Progress) -> Training:
    from attribution.methods.ranker.training import fit  # slow to import, and only for workers

    basis = variants.trained_on(run)
    assert basis
    logs = list(basis.each(basis.logs(), progress))
    read = {log.id for log in logs}
    # An unlabelled log, with the id of one task and the text of another, shows that they are one.
    named = run.project.logs.filter(details__contains='"task_id":"')
    links = [log for log in headings(named) if log.id not in read]
    try:
        weights = fit([*logs, *links], progress=lambda text: progress(0)).dumps()
    except ValueError as error:
        _fail(run, f"It could not be trained on {basis.label}. {error}")
        raise shifts.ShiftOver from None
    row_ids = [pk for name, pk in run.project.logs.values_list("name", "pk") if name in read]
    with shifts.locked(run.pk) as launch:
        if launch.run.project.deleted:
            raise shifts.ShiftOver
        learned = {"weights": weights, "logs": row_ids}
        return Training.objects.get_or_create(run=run, defaults=learned)[0]


def _fail(run: Run, trouble: str) -> None:
    """Not stopped, since that would put it on the leaderboard with a score of 0."""
    with shifts.locked(run.pk) as launch:
        if shifts.is_working(launch):
            launch.run.tries.all().delete()
            set_state(launch.run, RunState.FAILED, trouble)
