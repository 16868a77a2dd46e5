"""What training leaves: JSON that is checked when read, and never run."""

import hashlib
from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, ValidationError

from attribution.methods.ranker import features
from attribution.methods.ranker.report import Report
from attribution.methods.ranker.scorer import Scorer
from attribution.values import Value

NAME = "ranker"
FILE = "ranker.json"
FOLDS = 5
LARGEST = 2**28


class _Header(Value):
    version: int
    features: tuple[str, ...]


class Weights(_Header):
    whole: Scorer = Field(repr=False)
    """For the tasks that training never met."""
    without: tuple[Scorer, ...] = Field(min_length=FOLDS, max_length=FOLDS, repr=False)
    """For each fold, one that was trained, tuned and calibrated on the other folds alone."""
    folds: dict[str, Annotated[int, Field(ge=0, lt=FOLDS)]] = Field(repr=False)
    """By task key."""
    report: Report

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.dumps()).hexdigest()

    def dumps(self) -> bytes:
        return self.model_dump_json().encode()

    @classmethod
    def loads(cls, content: bytes) -> Self:
        """ValueError gives the place and the cause."""
        if len(content) > LARGEST:
            raise ValueError("The weights are larger than any that training writes.")
        try:
            header = _Header.model_validate_json(content)
            if (header.version, header.features) != (features.VERSION, features.NAMES):
                raise ValueError("The weights are for another version's features. Train again.")
            return cls.model_validate_json(content)
        except ValidationError as failure:
            error = failure.errors(include_input=False)[0]
            place = f" at {'.'.join(map(str, error['loc']))[:80]!r}" if error["loc"] else ""
            raise ValueError(f"The weights are damaged{place}: {error['msg']}.") from None
