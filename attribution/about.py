"""What a dataset says about itself, on its card and in its manifest."""

from datetime import date

from pydantic import Field

from attribution.values import Value


class Credits(Value):
    """What its makers wrote. A release needs a licence, a creator and a URL."""

    title: str
    description: str = ""
    creator: str = ""
    licence: str = Field("", description="An SPDX identifier, or the URL of the licence's text.")
    url: str = ""
    citation: str = Field("", description="If empty, one is made from the other fields.")


class People(Value):
    """The annotators whose labels are in the dataset, by how they came to label."""

    passed: int = Field(0, description="They passed an interview and a trial.")
    cleared: int = Field(0, description="An admin waived at least one of the two rounds.")
    waived: int = Field(0, description="An admin waived all screening.")
    unscreened: int = Field(0, description="Not screened here, such as those of imported labels.")


class Study(Value):
    """How the labels were made."""

    annotators_per_log: int
    min_annotators: int = Field(description="The fewest annotations that a log needed to be in it.")
    people: People = People()
    hours: float | None = Field(None, description="Active time. Null if no annotation was timed.")
    timed_annotations: int = 0
    imported_annotations: int = Field(0, description="Made elsewhere, perhaps not blind.")
    guidelines: str = Field("", description="The latest version, in Markdown.")
    guidelines_version: int = 1
    categories: dict[str, str] = {}
    left_out: dict[str, int] = Field({}, description="The project's other logs, by reason.")
    left_out_annotators: dict[str, int] = Field({}, description="Their annotations, by pseudonym.")


class Partitioning(Value):
    """The percentages that were asked for. The logs of one task stay together."""

    seed: int = 0
    train: int = 70
    dev: int = 10
    test: int = 20


class About(Value):
    credits: Credits
    study: Study
    release: str | None = Field(None, description="Its name. Null for the live gold.")
    published: date
    partitioning: Partitioning | None = None
