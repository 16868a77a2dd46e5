"""A person and a run, each against the gold that the other annotators make."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from attribution.intervals import Floats
from attribution.logs import Log
from attribution.scoring.categories import Categories, match_categories, no_categories
from attribution.scoring.gaps import Gap, gaps
from attribution.scoring.keys import Entry, Key, View, key_from_steps
from attribution.scoring.measures import Gain, Scores, average, measure_tied, summarise
from attribution.scoring.outlines import Outline, outline
from attribution.scoring.ranking import Ranking
from attribution.values import Statistic, Value

_NO_VOTES = "references have no annotators to hold out; use gold with two or more annotations a log"
_NO_PANEL = "no log has two annotations and says who marked what"


class ParityGap(Gap):
    """The difference is the run less the people."""

    people: Statistic
    run: Statistic


class Parity(Value):
    logs: int
    annotations: int
    """How many were held out. Each log weighs the same, however many it has."""
    metrics: dict[str, ParityGap]


@dataclass(frozen=True)
class HeldOut:
    """One person's marks, by step, and the gold of the others."""

    marks: Mapping[int, View]
    key: Key

    @property
    def ranking(self) -> Ranking:
        """People give no order, so their marks tie, after any that they called decisive."""
        tiers = (
            tuple(step for step in sorted(self.marks) if self.marks[step].decisive == decisive)
            for decisive in (True, False)
        )
        return Ranking(tuple(filter(None, tiers)))


class Panel:
    """Every annotation that can be held out. Ties favour no step, for a person or for a run."""

    def __init__(self, logs: Iterable[Log | Outline], gain: Gain) -> None:
        scored = self._logs = [outline(log) for log in logs]
        self._gain = gain
        self._undefined = _NO_VOTES if scored and not any(x.voted for x in scored) else _NO_PANEL
        self.logs = self.marked_logs = self.annotations = 0
        self._people: Floats = average(self._tally(people) for _, people in self._held())
        self.metrics = summarise(self._people, undefined=self._undefined)

    def _tally(self, people: list[HeldOut]) -> list[Scores]:
        self.logs += 1
        self.marked_logs += any(person.marks for person in people)
        self.annotations += len(people)
        return [measure_tied(person.key, person.ranking, self._gain) for person in people]

    def _held(self) -> Iterator[tuple[str, list[HeldOut]]]:
        """Made again for each use, since it is several times the size of the gold."""
        return ((log.id, people) for log in self._logs if (people := list(_hold_out(log))))

    def categories(self) -> Categories:
        if not self.logs:
            return no_categories(self._undefined)
        return match_categories(
            [(p.key, {step: mark.category for step, mark in p.marks.items()}) for p in people]
            for _, people in self._held()
        )

    def parity(self, rankings: Mapping[str, Ranking]) -> Parity:
        table = average(
            [measure_tied(person.key, rankings[log], self._gain) for person in people]
            for log, people in self._held()
        )
        run = summarise(table, undefined=self._undefined)
        metrics = {
            metric: ParityGap(**dict(gap), people=self.metrics[metric], run=run[metric])
            for metric, gap in gaps(table, self._people, undefined=self._undefined).items()
        }
        return Parity(logs=self.logs, annotations=self.annotations, metrics=metrics)


def _hold_out(log: Outline) -> Iterator[HeldOut]:
    """Not someone whose peers marked nothing: an empty gold is left out, here as everywhere."""
    people, key = set(log.annotators), log.answer
    if not isinstance(key, Key):
        return
    if any(len(people & {v.annotator for v in e.perspectives}) != e.votes for e in log.gold):
        return
    for person in log.annotators:
        if others := [rest for entry in log.gold if (rest := _without(person, entry))]:
            marks = {e.step: v for e in log.gold for v in e.perspectives if v.annotator == person}
            yield HeldOut(marks, key_from_steps(key.speakers, others))


def _without(person: str, entry: Entry) -> Entry | None:
    views = tuple(view for view in entry.perspectives if view.annotator != person)
    if len(views) == len(entry.perspectives):
        return entry
    return Entry(entry.step, entry.agent, len(views), views) if views else None
