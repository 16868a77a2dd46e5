"""The scores, and what they rest on."""

from typing import Literal

from attribution.scoring.calibration import Calibration
from attribution.scoring.categories import Categories
from attribution.scoring.cost import RunCost
from attribution.scoring.curve import AtSize
from attribution.scoring.gaps import Gap
from attribution.scoring.measures import Gain
from attribution.scoring.parity import Parity
from attribution.values import Statistic, Value

GoldKind = Literal["votes", "references"]


class Score(Value):
    """`logs` is the denominator, and `predicted` is how many of those have a usable step."""

    name: str
    logs: int
    predicted: int
    metrics: dict[str, Statistic]


class HumanScore(Score):
    """Each annotator against the gold of the others, on the logs where that gold has a step."""

    annotations: int
    """How many were held out."""
    categories: Categories


class ImpossibleStep(Value):
    log: str
    step: int


class Coverage(Value):
    """Where a run and the gold do not meet."""

    known_logs: int
    """How many of the logs that the run names are in the chosen gold, scored or left out."""
    unknown_logs: tuple[str, ...]
    """Names, as written, that match no log in the chosen gold. They count for nothing."""
    assumed_logs: tuple[str, ...]
    """Logs matched by file name alone while the gold has several splits."""
    missing_logs: tuple[str, ...]
    """Scored logs that the run does not name. They score 0."""
    unusable_logs: tuple[str, ...]
    """Scored logs that the run answers without any step inside the log."""
    impossible_steps: tuple[ImpossibleStep, ...]
    pooled_logs: int
    """Scored logs that have several answered samples, and so are ranked by votes."""
    samples: int
    """On the scored logs, failed or not."""
    failed_samples: dict[str, int]
    """How many of those gave no answer, for each kind of failure. They are not ranked."""
    failed_logs: tuple[str, ...]
    """Scored logs on which every sample failed. They score 0."""


class RunScore(Score):
    coverage: Coverage
    warnings: tuple[str, ...]
    """The coverage in a few sentences."""
    mismatch: str | None
    """Set when the run seems to be for other logs, so that its scores may mean nothing."""
    categories: Categories
    calibration: Calibration
    cost: RunCost
    parity: Parity
    against_runs: dict[str, dict[str, Gap]]
    """This run less each other run, by name and then by measure."""
    against_baselines: dict[str, dict[str, Gap]]
    by_samples: tuple[AtSize, ...]
    """Empty unless some log has several samples."""


class ScoreReport(Value):
    gold: GoldKind
    split: str | None
    gain: Gain
    logs: int
    left_out: dict[str, int]
    """Why logs of the chosen split are not in the denominator, with how many."""
    runs: tuple[RunScore, ...]
    baselines: tuple[Score, ...]
    human: HumanScore
