"""A person and a run, each against the gold that the other annotators make."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from attribution.intervals import Floats
from attribution.labels import GoldLog, GoldStep, Perspective
from attribution.logs import Log
from attribution.scoring.categories import Categories, match_categories, no_categories
from attribution.scoring.gaps import Gap, gaps
from attribution.scoring.keys import Key, key_from_steps
from attribution.scoring.measures import Gain, average, measure_tied, summarise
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

    marks: Mapping[int, Perspective]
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

    def __init__(self, logs: Mapping[str, Log], keys: Mapping[str, Key], gain: Gain) -> None:
        voted = {name: log for name, log in logs.items() if isinstance(log, GoldLog)}
        held = {name: list(_hold_out(log, keys[name])) for name, log in voted.items()}
        self._held = {name: people for name, people in held.items() if people}
        self._gain = gain
        self._undefined = _NO_VOTES if logs and not voted else _NO_PANEL
        self._people: Floats = average(
            [measure_tied(person.key, person.ranking, gain) for person in people]
            for people in self._held.values()
        )
        self.logs = len(self._held)
        self.marked_logs = sum(any(p.marks for p in people) for people in self._held.values())
        self.annotations = sum(map(len, self._held.values()))
        self.metrics = summarise(self._people, undefined=self._undefined)

    def categories(self) -> Categories:
        if not self._held:
            return no_categories(self._undefined)
        return match_categories(
            [(p.key, {step: mark.category for step, mark in p.marks.items()}) for p in people]
            for people in self._held.values()
        )

    def parity(self, rankings: Mapping[str, Ranking]) -> Parity:
        table = average(
            [measure_tied(person.key, rankings[log], self._gain) for person in people]
            for log, people in self._held.items()
        )
        run = summarise(table, undefined=self._undefined)
        metrics = {
            metric: ParityGap(**dict(gap), people=self.metrics[metric], run=run[metric])
            for metric, gap in gaps(table, self._people, undefined=self._undefined).items()
        }
        return Parity(logs=self.logs, annotations=self.annotations, metrics=metrics)


def _hold_out(log: GoldLog, key: Key) -> Iterator[HeldOut]:
    """Not someone whose peers marked nothing: an empty gold is left out, here as everywhere."""
    people = set(log.annotators)
    if any(len(people & {v.annotator for v in e.perspectives}) != e.votes for e in log.gold):
        return
    for person in log.annotators:
        if others := [rest for entry in log.gold if (rest := _without(person, entry))]:
            marks = {e.step: v for e in log.gold for v in e.perspectives if v.annotator == person}
            yield HeldOut(marks, key_from_steps(key.speakers, others))


def _without(person: str, entry: GoldStep) -> GoldStep | None:
    views = tuple(view for view in entry.perspectives if view.annotator != person)
    if len(views) == len(entry.perspectives):
        return entry
    return entry.model_copy(update={"votes": len(views), "perspectives": views}) if views else None
