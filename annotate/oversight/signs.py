"""Conditions on an annotation that hint at haste. None depends on what anyone marked."""

from typing import Any

from django.db.models import Exists, F, Func, IntegerField, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Least, Length
from django.db.models.lookups import GreaterThan, LessThan

from annotate.labeling.models import Submission
from annotate.logs.models import Step

SECONDS_A_STEP = 3
CHARACTERS_A_SECOND = 100
PERCENT_UNREAD = 20


class ListLength(Func):
    """Of a list stored as JSON."""

    function = "json_array_length"
    output_field = IntegerField()

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="jsonb_array_length", **context)


# Whoever revises an imported annotation here did the first reading elsewhere.
_MADE_HERE = ~Exists(Submission.objects.filter(annotation=OuterRef("pk"), imported=True))
_SKIMMED_CHARACTERS = Subquery(
    Step.objects.filter(log=OuterRef("log"))
    .values("log")
    .annotate(total=Sum(Least(Length("content"), SECONDS_A_STEP * CHARACTERS_A_SECOND)))
    .values("total")
)

TIMED = Q(_MADE_HERE, active_seconds__gt=0)
TRACKED = Q(GreaterThan(ListLength("read"), 0), _MADE_HERE)

TOO_FAST = Q(
    Q(active_seconds__lt=F("log__step_count") * SECONDS_A_STEP),  # spares measuring most logs
    TIMED,
    LessThan(F("active_seconds") * CHARACTERS_A_SECOND, _SKIMMED_CHARACTERS),
)
LARGELY_UNREAD = Q(
    LessThan(ListLength("read") * 100, F("log__step_count") * (100 - PERCENT_UNREAD)), TRACKED
)
