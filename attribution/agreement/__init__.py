"""How far annotators agree on which steps are failures."""

from attribution.agreement.pairs import PairAgreement
from attribution.agreement.project import Agreement, measure_agreement
from attribution.agreement.votes import LogVotes

__all__ = ["Agreement", "LogVotes", "PairAgreement", "measure_agreement"]
