"""Results, arranged for the templates."""

from dataclasses import dataclass

from annotate.gold.heat import heat
from attribution.agreement import Agreement, PairAgreement
from attribution.values import Statistic


@dataclass(frozen=True)
class Cell:
    pair: PairAgreement | None

    @property
    def heat(self) -> int:
        return heat(self.pair.disagreement.value) if self.pair else 0


def matrix(agreement: Agreement) -> list[tuple[str, list[Cell]]]:
    pairs = {frozenset(pair.annotators): pair for pair in agreement.pairs}
    people = sorted({name for pair in pairs for name in pair}, key=lambda name: (len(name), name))
    return [(one, [Cell(pairs.get(frozenset((one, other)))) for other in people]) for one in people]


def vote_shares(agreement: Agreement) -> list[tuple[int, int, Statistic]]:
    return sorted(
        (int(votes), steps, agreement.vote_shares[votes])
        for votes, steps in agreement.votes.items()
    )


def statistics(agreement: Agreement) -> list[tuple[str, Statistic, bool, str]]:
    """Each with whether it is a share, and how to read it."""
    return [
        ("Raw agreement", agreement.raw_agreement, True, "Two people say the same of a step."),
        ("Prevalence", agreement.prevalence, True, "A person marks a step as a failure."),
        ("Krippendorff’s alpha", agreement.alpha, False, "1 is full agreement and 0 is chance."),
        ("Fleiss’ kappa", agreement.fleiss_kappa, False, "Like alpha, low when failures are rare."),
        ("Gwet’s AC1", agreement.gwet_ac1, False, "Allows for chance, and less for rarity."),
    ]
