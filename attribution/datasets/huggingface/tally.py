"""What a card counts in the logs."""

from collections import Counter
from dataclasses import dataclass, field

from attribution.labels import GoldLog


@dataclass
class Tally:
    logs: int = 0
    steps: int = 0
    annotations: int = 0
    marks: int = 0
    unmarked_logs: int = 0
    revised: int = 0
    people: set[str] = field(default_factory=set)
    panel_sizes: set[int] = field(default_factory=set)
    guidelines_versions: set[int] = field(default_factory=set)
    categories: Counter[str] = field(default_factory=Counter)
    reviews: Counter[str] = field(default_factory=Counter)
    merges: Counter[str] = field(default_factory=Counter)
    models: set[tuple[str, str]] = field(default_factory=set)
    """Each merging model with its prompt version."""

    def add(self, log: GoldLog) -> None:
        self.logs += 1
        self.steps += len(log.steps)
        self.annotations += len(log.annotators)
        self.unmarked_logs += not log.gold
        self.people.update(log.annotators)
        self.panel_sizes.add(len(log.annotators))
        for reading in log.readings:
            self.revised += reading.revised_on_request
            if reading.guidelines_version is not None:
                self.guidelines_versions.add(reading.guidelines_version)
        for entry in log.gold:
            self.marks += entry.votes
            self.categories.update(view.category for view in entry.perspectives)
            self.reviews[entry.review] += 1
            self.merges[entry.merge.method] += 1
            if entry.merge.model:
                self.models.add((entry.merge.model, entry.merge.prompt_version or ""))
