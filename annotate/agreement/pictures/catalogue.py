"""Every picture of a report, in the order of the page."""

from collections.abc import Sequence

from annotate.agreement.pictures import of_marks, of_votes
from annotate.agreement.pictures.chart import Chart
from attribution.agreement.blame import Blame
from attribution.agreement.categories import CategoryUse
from attribution.agreement.report import Totals

OF_MARKS = ("categories", "confusions", "agents", "positions")
NAMES = ("pairs", "votes", "mp-bench", "nearness", "added", *OF_MARKS)


def charts_of_votes(report: Totals) -> list[Chart]:
    makers = of_votes.votes, of_votes.beside_mp_bench, of_votes.nearness, of_votes.added
    return [make(report) for make in makers]


def charts_of_marks(
    categories: CategoryUse,
    agents: Sequence[Blame],
    positions: Sequence[Blame],
    withheld_agents: int = 0,
) -> list[Chart]:
    return [
        of_marks.categories(categories),
        of_marks.confusions(categories),
        of_marks.agents(agents, withheld_agents),
        of_marks.positions(positions),
    ]
