"""What people and models say about a log."""

from typing import Literal

from pydantic import Field, JsonValue

from attribution.findings import Ballot, Check, Factor, Graph, Quotation
from attribution.logs import Log
from attribution.values import Value


class Mark(Value):
    """One person's claim that one step is a failure."""

    step: int = Field(ge=0)
    reason: str = ""
    ideal_action: str = ""
    category: str = ""
    quote: str = ""
    decisive: bool = False


class Annotation(Value):
    """One person's whole reading of one log. A step without a mark is no failure."""

    annotator: str
    marks: tuple[Mark, ...] = ()


class Perspective(Value):
    """A mark, seen from the step that it is about."""

    annotator: str
    category: str = ""
    reason: str = ""
    ideal_action: str = ""
    quote: str = ""
    decisive: bool = False


class Point(Value):
    """One statement of a merged text, with the annotators whose marks it comes from."""

    text: str
    sources: tuple[str, ...]


class Merge(Value):
    """How the reason and the ideal action of a gold step were made."""

    method: Literal["verbatim", "model", "edited"] = "verbatim"
    note: str = Field("", description="Why several perspectives were kept verbatim.")
    model: str | None = None
    prompt_version: str | None = None
    editor: str | None = Field(None, description="The pseudonym of whoever edited the texts.")
    reason: tuple[Point, ...] = ()
    ideal_action: tuple[Point, ...] = ()


class GoldStep(Value):
    step: int = Field(ge=0)
    agent: str
    votes: int = Field(ge=1)
    consensus: float
    rank: int
    reason: str = ""
    ideal_action: str = ""
    merge: Merge = Merge()
    review: Literal["unreviewed", "approved", "stale"] = Field(
        "unreviewed",
        description="Stale: a perspective has changed since a reviewer approved or edited the "
        "texts, which are still theirs.",
    )
    perspectives: tuple[Perspective, ...] = ()


class Reading(Value):
    """How one person's annotation of a log came about."""

    annotator: str
    guidelines_version: int | None = Field(None, description="Null for labels made elsewhere.")
    revised_on_request: bool = Field(False, description="A reviewer returned an earlier version.")


class GoldLog(Log):
    """A log with everyone who submitted a reading of it, and its marked steps in ranked order."""

    partition: Literal["train", "dev", "test"] | None = Field(
        None, description="In a release that was divided for training. `split` is the source's."
    )
    annotators: tuple[str, ...]
    readings: tuple[Reading, ...] = ()
    gold: tuple[GoldStep, ...]


class PredictedStep(Value):
    step: int | None = Field(description="Null where a model named an agent but no step.")
    agent: str | None = None
    confidence: float | None = None
    category: str = ""
    reason: str = ""
    ideal_action: str = ""
    quotations: tuple[Quotation, ...] = ()
    check: Check | None = Field(None, description="Null where the method makes none.")
    factors: tuple[Factor, ...] = ()


class Origin(Value):
    """What made a sample."""

    method: str = ""
    model: str = ""
    settings: dict[str, JsonValue] = {}
    prompt_version: str = ""
    saw_expected_answer: bool | None = Field(None, description="Null where nobody has said.")

    @property
    def learned(self) -> bool:
        """Whether what made the sample was trained on labels."""
        return self.method == "ranker" or bool(self.settings.get("weights"))


class Usage(Value):
    """What a sample took. Tokens are as the model's server counted them."""

    calls: int = Field(0, ge=0)
    input_tokens: int = Field(0, ge=0)
    output_tokens: int = Field(0, ge=0)
    seconds: float = Field(0, ge=0)

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: value + getattr(other, name) for name, value in self})


class Evidence(Value):
    """What one stage of a method found on the way to its answer."""

    stage: str
    steps: tuple[int, ...] = Field((), description="The steps that it is about.")
    text: str = ""


class Prediction(Value):
    """One sample: a model's one try on one log, with the steps in its own order."""

    log: str
    sample: int = 0
    steps: tuple[PredictedStep, ...] = ()
    failure: str | None = Field(
        None, description="Why the try gave no answer, such as refused, cut or invalid."
    )
    notes: tuple[str, ...] = Field((), description="Such as that the log was shortened to fit.")
    evidence: tuple[Evidence, ...] = ()
    ballots: tuple[Ballot, ...] = ()
    graph: Graph | None = None
    origin: Origin | None = None
    usage: Usage | None = None
