"""What the review of a log is made of, on its page and in the API."""

from datetime import datetime

from attribution.labels import GoldStep, Merge, Perspective
from attribution.values import Value


class TextVersion(Value):
    """Other texts that the step could have."""

    key: str
    merge: Merge
    made_at: datetime | None
    """Null for the verbatim texts."""
    proposed: bool
    """A model merged it after a reviewer last decided."""
    obstacle: str
    """Why it cannot be chosen, if it cannot."""


class ReviewDeed(Value):
    action: str
    by: str | None
    """Null if it came in a gold file."""
    at: datetime


class ChangedSource(Value):
    annotator: str
    before: Perspective | None
    after: Perspective | None


class StepComment(Value):
    by: str
    at: datetime
    text: str


class MergingAgain(Value):
    under_way: bool
    failed: bool
    message: str


class StepReview(Value):
    gold: GoldStep
    seen: str
    """Send it with an approval, an edit or a choice."""
    obstacle: str
    """Why the texts cannot be approved as they are, if they cannot."""
    mergeable: bool
    changes: tuple[ChangedSource, ...] | None
    """What made it stale. Null if it came stale in a gold file."""
    versions: tuple[TextVersion, ...]
    history: tuple[ReviewDeed, ...]
    comments: tuple[StepComment, ...]
    merging_again: MergingAgain | None


class LogReview(Value):
    log: str
    annotations: int
    complete: bool
    retired: bool
    left_out_annotators: dict[str, int]
    steps: tuple[StepReview, ...]
