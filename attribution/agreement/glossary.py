"""Each statistic's name, and one sentence on how to read it."""

from typing import NamedTuple


class Term(NamedTuple):
    name: str
    share: bool
    reading: str


OF_EVERYONE = {
    "raw_agreement": Term(
        "Raw agreement", True, "How often two people say the same of a step, mostly “no failure”."
    ),
    "prevalence": Term("Prevalence", True, "How often a person marks a step as a failure."),
    "alpha": Term(
        "Krippendorff’s alpha",
        False,
        "1 is full agreement, 0 is what chance gives, and below 0 is less than chance.",
    ),
    "fleiss_kappa": Term(
        "Fleiss’ kappa", False, "It reads like alpha, and both run low when failures are rare."
    ),
    "gwet_ac1": Term(
        "Gwet’s AC1", False, "It also allows for chance, but runs high when failures are rare."
    ),
}

OF_A_PAIR = {
    "disagreement": Term(
        "Disagreement",
        True,
        "Of the steps that anyone marked, the share that exactly one of the two marked.",
    ),
    "jaccard_distance": Term(
        "Jaccard distance",
        True,
        "Of the steps that either of the two marked, the share that only one marked.",
    ),
    "cohen_kappa": Term(
        "Cohen’s kappa", False, "1 is full agreement on every step, and 0 is what chance gives."
    ),
}

HOW_TO_READ = {key: term.reading for key, term in (OF_EVERYONE | OF_A_PAIR).items()}
