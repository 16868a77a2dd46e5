"""How a step and those after it are worded."""

from attribution.methods.ranker.features.feature import Feature, count, flag
from attribution.methods.ranker.features.series import (
    before,
    first,
    floats,
    of_next,
    of_previous,
    soon,
)


def _phrases(kind: str, about: str) -> Feature:
    return count(kind, f"it has {{}} phrase{{s}} of {about}", lambda run: run.cue(kind))


def _first(kind: str, does: str) -> Feature:
    return flag(
        f"first {kind}",
        f"it is the first reply in which an agent {does}",
        f"it is not the first reply in which an agent {does}",
        lambda run: first(run.cue(kind) * run.work * (run.index > 0)),
    )


def _soon(kind: str, about: str) -> Feature:
    text = f"the next two steps have up to {{}} phrase{{s}} of {about}"
    return count(f"{kind} soon", text, lambda run: soon(run.cue(kind)))


FEATURES = (
    _phrases("assumption", "assuming or making up"),
    _phrases("hedge", "hedging"),
    _phrases("obstacle", "being unable"),
    _phrases("correction", "correcting"),
    _phrases("conclusion", "concluding"),
    _phrases("approval", "approving"),
    _phrases("intention", "planning"),
    _phrases("request", "asking"),
    _phrases("search", "searching"),
    _first("assumption", "seems to assume something"),
    _first("conclusion", "seems to draw a conclusion"),
    _soon("obstacle", "being unable"),
    _soon("correction", "correcting"),
    _soon("approval", "approving"),
    count(
        "obstacles before",
        "it follows {} step{s} with a phrase of being unable",
        lambda run: before(floats(run.cue("obstacle") > 0)),
    ),
    count("links", "it has {} link{s}", lambda run: run.each(lambda passage: passage.links)),
    flag(
        "first obstacle next",
        "the next step is the first reply to mention an obstacle",
        "the next step is not the first reply to mention an obstacle",
        lambda run: of_next(first(run.cue("obstacle") * of_previous(run.work))),
    ),
)
