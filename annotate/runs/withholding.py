"""A run's totals expose nobody, until so few logs are behind them that they speak of one."""

from collections.abc import Collection, Iterable, Sequence

from django.db.models import QuerySet

from annotate.agreement.withholding import FEWEST_LOGS
from annotate.labeling import blindness
from annotate.logs.models import Log
from annotate.projects.models import Member
from attribution import logs as values
from attribution.labels import Prediction
from attribution.pooling import answered
from attribution.scoring.outlines import Outline
from attribution.scoring.selection import select


class Behind:
    """The logs behind the scores on one basis. `gold` is what it says of these `logs`."""

    def __init__(self, logs: QuerySet[Log], gold: Sequence[values.Log | Outline]) -> None:
        self._rows = dict(logs.values_list("name", "pk"))
        self._keys = select(gold, None).keys if gold else {}

    def few(self, samples: Iterable[Prediction] = ()) -> tuple[int, ...]:
        """The row numbers in every group that a total rests on and that is too small to hide in."""
        tried, usable = set(), set()
        for sample in samples:
            if sample.log in self._rows:
                tried.add(sample.log)
                key = self._keys.get(sample.log)
                if key and answered([sample]) and any(key.has_step(e.step) for e in sample.steps):
                    usable.add(sample.log)
        groups = (self._rows, self._keys, tried, tried & self._keys.keys(), usable)
        names = {name for group in groups if len(group) < FEWEST_LOGS for name in group}
        return tuple(sorted(self._rows[name] for name in names & self._rows.keys()))


def gives_away(member: Member, few: Collection[int]) -> bool:
    logs = member.project.logs.filter(pk__in=few)
    return bool(few) and logs.filter(blindness.secret_from(member)).exists()
