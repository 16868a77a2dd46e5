"""The samples that a run has yet to make. Hold its lock for all of these."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Exists, OuterRef, QuerySet

from annotate.launching.models import Launch, Try
from annotate.runs import bases, samples
from annotate.runs.models import Run
from attribution.labels import Prediction
from attribution.llm.setbacks import Setbacks


def wanted(launch: Launch) -> QuerySet[Try]:
    tries = launch.run.tries
    return tries.filter(again=True) if launch.only_retries else tries.all()


def free(launch: Launch) -> QuerySet[Try]:
    return wanted(launch).filter(shift=None, held="")


def next_free(launch: Launch) -> Try | None:
    """None in an outage."""
    every = setbacks_of(launch)
    if any(each.outage for each in every):
        return None
    put_off = {log for each in every for log in each.put_off}
    held = {held.log for each in every for held in each.held}
    queue = free(launch).order_by("setbacks", "log", "number")
    firsts = (queue.exclude(log__in=map(int, logs)).first() for logs in (put_off, held, ()))
    return next(filter(None, firsts), None)


def setbacks_of(launch: Launch) -> list[Setbacks]:
    return [Setbacks(**launch.setbacks.get(name, {})) for name in launch.model_names]


@contextmanager
def changing_setbacks(launch: Launch) -> Iterator[list[Setbacks]]:
    """In the order in which the models take turns."""
    every = setbacks_of(launch)
    yield every
    dumps = (each.model_dump(mode="json") for each in every)
    launch.setbacks = dict(zip(launch.model_names, dumps, strict=True))
    launch.save(update_fields=["setbacks"])


def fail(run: Run, try_ids: list[str]) -> None:
    """Make failed samples of these held tries."""
    if try_ids:
        held = run.tries.filter(pk__in=map(int, try_ids))
        samples.store(run, [(t.log_id, Prediction.model_validate_json(t.held)) for t in held])
        held.delete()


def ask_held_again(launch: Launch) -> None:
    launch.run.tries.exclude(held="").update(held="")
    with changing_setbacks(launch) as every:
        for setbacks in every:
            setbacks.resume()


def unmade(run: Run) -> QuerySet[Try]:
    """Without those that would only replace a failed sample."""
    made = run.samples.filter(log=OuterRef("log"), number=OuterRef("number"))
    return run.tries.filter(~Exists(made))


def drop_retired(launch: Launch) -> None:
    run = launch.run
    retired = run.project.logs.filter(retired=True)
    gone = run.tries.filter(shift=None, log__in=retired.values("pk"))
    if not gone.exists():
        return
    if (basis := bases.named(run.project, run.against)).release:
        gone = gone.exclude(log__in=basis.logs().values("pk"))
    later = unmade(run).filter(pk__in=gone.values("pk")).values_list("more", flat=True)
    launch.planned -= sum(1 + more for more in later)
    launch.save(update_fields=["planned"])
    drop(run, gone)


def drop(run: Run, tries: QuerySet[Try]) -> None:
    """A failed reply that was to be asked anew, but was not, stands again."""
    place = {"log": OuterRef("log"), "number": OuterRef("number")}
    newer = run.replies.filter(**place, key=OuterRef("key"), pk__gt=OuterRef("pk"))
    unasked = run.replies.filter(Exists(tries.filter(**place)), ~Exists(newer), superseded=True)
    unasked.update(superseded=False)
    tries.delete()
