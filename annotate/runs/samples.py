"""Between predictions and their rows. People get them only through `blindness`."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from django.db.models import QuerySet
from pydantic_core import from_json  # unlike orjson, it keeps a huge step number whole

from annotate.logs.models import Log
from annotate.runs.models import Run, Sample
from attribution.labels import Prediction
from attribution.logs import NAME_LENGTH

_ROWS_AT_ONCE = 500


def store(run: Run, predictions: Iterable[tuple[int, Prediction]]) -> None:
    """Each comes with its log's row number, and replaces a sample of the same number."""
    Sample.objects.bulk_create(
        (
            Sample(
                run=run,
                log_id=log_id,
                number=prediction.sample,
                failure=(prediction.failure or "")[:NAME_LENGTH],
                prediction=prediction.model_dump_json(
                    exclude={"log", "sample"}, exclude_defaults=True
                ),
            )
            for log_id, prediction in predictions
        ),
        batch_size=_ROWS_AT_ONCE,
        update_conflicts=True,
        unique_fields=["run", "log", "number"],
        update_fields=["failure", "prediction"],
    )


def each(run: Run, logs: QuerySet[Log] | None = None) -> Iterator[Prediction]:
    """By log, then by number. Each names its log by its whole id."""
    rows = run.samples.all() if logs is None else run.samples.filter(log__in=logs.values("pk"))
    row_ids = list(rows.order_by("log", "number").values_list("pk", flat=True))
    for start in range(0, len(row_ids), _ROWS_AT_ONCE):
        chunk = Sample.objects.filter(pk__in=row_ids[start : start + _ROWS_AT_ONCE])
        for name, number, text in chunk.order_by("log", "number").values_list(
            "log__name", "number", "prediction"
        ):
            yield Prediction(log=name, sample=number, **from_json(text))


def by_log(run: Run, logs: QuerySet[Log] | None = None) -> Iterator[tuple[str, list[Prediction]]]:
    for name, samples in groupby(each(run, logs), key=lambda sample: sample.log):
        yield name, list(samples)


def logs_of(run: Run) -> QuerySet[Log]:
    return run.project.logs.filter(pk__in=run.samples.values("log"))
