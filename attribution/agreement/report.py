"""Every statistic and figure of agreement, under one set of filters."""

from collections import Counter
from collections.abc import Iterable, Iterator

from attribution.agreement.blame import Blame, measure_agents, measure_positions
from attribution.agreement.categories import CategoryUse, measure_categories
from attribution.agreement.filters import CountedLog, Filters, MarkedLog
from attribution.agreement.glossary import HOW_TO_READ
from attribution.agreement.nearness import Nearness, measure_nearness
from attribution.agreement.panels import Panel, measure_panels
from attribution.agreement.project import NO_LOGS, TOO_FEW, Agreement, measure_votes
from attribution.agreement.votes import LogVotes
from attribution.labels import GoldLog


class Totals(Agreement):
    """The part of a report that says nothing of where failures are, or of what kind."""

    filters: Filters
    how_to_read: dict[str, str] = HOW_TO_READ
    panels: tuple[Panel, ...]
    nearness: Nearness


class AgreementReport(Totals):
    categories: CategoryUse
    agents: tuple[Blame, ...]
    positions: tuple[Blame, ...]


def measure_gold(
    logs: Iterable[GoldLog],
    *,
    split: str | None = None,
    agent: str | None = None,
    category: str | None = None,
    min_steps: int | None = None,
    max_steps: int | None = None,
    min_annotators: int | None = None,
) -> AgreementReport:
    """The whole report on exported gold. `Filters` says what each filter keeps."""
    filters = Filters(
        split=split,
        agent=agent,
        category=category,
        min_steps=min_steps,
        max_steps=max_steps,
        min_annotators=min_annotators,
    )
    return measure_marks(map(MarkedLog.from_gold, logs), filters)


def measure_marks(logs: Iterable[MarkedLog], filters: Filters) -> AgreementReport:
    """Reads the logs once. Neither their order nor the annotators' names change any number."""
    counted: list[CountedLog] = []
    left_out: Counter[str] = Counter()

    def votes() -> Iterator[LogVotes]:
        for log in logs:
            kept = filters.apply(log)
            if isinstance(kept, CountedLog):
                counted.append(kept)
                yield kept.as_log_votes()
                continue
            left_out[kept] += 1
            if kept == TOO_FEW:  # its annotator is still listed, with no log in common
                yield LogVotes(1, dict.fromkeys(log.marks, frozenset()))

    no_logs = NO_LOGS if filters == Filters() else f"{NO_LOGS} and passes the filters"
    agreement = measure_votes(votes(), no_logs=no_logs)
    return AgreementReport(
        **dict(agreement) | {"left_out": dict(sorted(left_out.items()))},
        filters=filters,
        panels=measure_panels(counted),
        nearness=measure_nearness(counted),
        categories=measure_categories(counted, only_one=filters.category is not None),
        agents=measure_agents(counted),
        positions=measure_positions(counted),
    )
