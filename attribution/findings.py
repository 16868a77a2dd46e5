"""Why a method blames a step: what a prediction holds beside its ranking."""

from typing import Literal

from pydantic import Field

from attribution.values import Value

Role = Literal["ROOT_CAUSE", "PROPAGATION", "SYMPTOM", "CONTRIBUTING"]
Dependency = Literal[
    "follow_up", "error_shift", "correction", "redundancy", "no_influence", "dead_end", "untyped"
]
CARRYING: tuple[Dependency, ...] = ("follow_up", "error_shift", "untyped")


class Quotation(Value):
    step: int
    text: str
    found: bool = Field(description="Whether code found these words in that step.")


class Check(Value):
    """How far the blame of a step was put to the test."""

    standing: Literal["replayed", "verified", "imagined", "unverified"] = Field(
        description="Replayed: the system was really run again. Verified: the method's own "
        "second reading upheld it, and nothing was run. Imagined: a model guessed the rest."
    )
    text: str = Field("", description="What was done, or why it could not be.")
    tries: int | None = Field(None, ge=0, description="Of the repaired run.")
    recoveries: int | None = Field(None, ge=0, description="The tries that then succeeded.")


class Factor(Value):
    """One feature behind a learned pick."""

    name: str
    text: str = Field("", description="What it says of this step, in words.")
    weight: float = Field(description="How far it raised or lowered the step's score.")


class Ballot(Value):
    """One voter's own answer."""

    voter: str
    step: int | None = None
    agent: str | None = None
    confidence: float | None = None
    reason: str = ""
    quotations: tuple[Quotation, ...] = ()
    uncounted: str = Field("", description="Why it is no vote. Empty if it was counted.")


class Node(Value):
    step: int
    role: Role | None = None
    text: str = ""
    pruned: str = Field("", description="Why it was dropped as a candidate. Empty if it was kept.")


class Edge(Value):
    """How a later step depends on an earlier one."""

    earlier: int
    later: int | None = Field(description="Null for the team's answer.")
    kind: Dependency
    text: str = ""


class Graph(Value):
    """How a fault travelled from its root cause to its symptom."""

    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
