"""The words in which the tables of routes are written."""

from collections.abc import Callable
from dataclasses import dataclass, field

VOTES = ["PEER-REASON", "PEER-ACTION", "PEER-QUOTE", "SHEET-REASON", "MERGED-GOLD"]
RESULTS = [*VOTES, "REFERENCE-REASON", "PEER-SKIP", "MODEL-REASON", "MODEL-ACTION"]
MARKERS = [*RESULTS, "PEER-DRAFT", "PEER-UNMARKED", "KEY-REASON", "TRIAL-REASON", "PEER-ANSWER"]

ADMINS = {"admin", "blind_admin"}
SIGHTED = {"admin", "reviewer", "researcher"}
STAFF = ADMINS | SIGHTED
REVIEWERS = ADMINS | {"reviewer"}
SCREENED = {"ann", "blind_admin"}
MEMBERS = STAFF | {"ann", "newcomer", "suspended"}
SIGNED_IN = MEMBERS | {"outsider", "removed"}
EVERYONE = SIGNED_IN | {"anonymous"}


@dataclass
class Route:
    allowed: dict
    """For each method, the roles whose request succeeds."""
    body: dict | Callable = field(default_factory=dict)
    """What is sent, or a function that makes it from the study."""
    reveals: dict = field(default_factory=dict)
    """For each method, the roles who are shown results."""
    shows: tuple = tuple(VOTES)
    """The markers that those roles must be shown. They may be shown any in RESULTS besides."""
    values: Callable = lambda study: {}
    """Parts of the address that the walk does not know, or that differ here."""
    plant: Callable = lambda study: None
    """Adds to the planted study whatever this route needs."""
    files: Callable | None = None
    """For a POST that is an upload: makes its files."""
