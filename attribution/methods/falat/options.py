"""What a user may choose about FALAT. The three switches are its ablations."""

from pydantic import Field

from attribution.methods.settings import Options


class FalatOptions(Options):
    prior: bool = Field(
        True,
        title="Prior",
        description="Before reading the steps, write what a sound run needs and its warning signs.",
    )
    hierarchy: bool = Field(
        True,
        title="Hierarchy",
        description="Digest the log as an overview, notes and quotations. "
        "Without it, one flat reading names the candidates.",
    )
    typing: bool = Field(
        True,
        title="Typed dependencies",
        description="Tell carrying a fault from correcting or repeating it. "
        "Without it, every dependency carries.",
    )
    k: int = Field(
        3, ge=1, le=10, title="Candidates tested", description="How many of the best are tested."
    )
    window: int = Field(
        10, ge=2, le=100, title="Window", description="Steps digested in one call, if they fit."
    )
    candidates: int = Field(
        20,
        ge=1,
        le=500,
        title="Most candidates",
        description="How many noted steps enter the graph, at one call each.",
    )
