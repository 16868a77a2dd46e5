"""How far annotators agree on which steps are failures."""

from attribution.agreement.filters import Filters
from attribution.agreement.pairs import PairAgreement
from attribution.agreement.project import Agreement, measure_votes
from attribution.agreement.report import AgreementReport, measure_gold
from attribution.agreement.votes import LogVotes

__all__ = [
    "Agreement",
    "AgreementReport",
    "Filters",
    "LogVotes",
    "PairAgreement",
    "measure_gold",
    "measure_votes",
]
