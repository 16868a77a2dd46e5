"""One feature, with the words for it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from attribution.methods.ranker.features.run import Run

Measure = Callable[[Run], ArrayLike]


@dataclass(frozen=True)
class Feature:
    name: str
    measure: Measure
    say: Callable[[float], str]
    """A clause that is true of a step with this value."""


def flag(name: str, yes: str, no: str, measure: Measure) -> Feature:
    return Feature(name, measure, lambda value: yes if value else no)


def share(name: str, text: str, measure: Measure) -> Feature:
    return Feature(name, measure, lambda value: text.format(f"{value:.0%}"))


def count(name: str, text: str, measure: Measure) -> Feature:
    """On a log scale. In the text, `{s}` makes a plural."""

    def say(value: float) -> str:
        number = round(np.expm1(value))
        return text.format(f"{number:,}", s="" if number == 1 else "s")

    return Feature(name, lambda run: np.log1p(np.asarray(measure(run), dtype=float)), say)
