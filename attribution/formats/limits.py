"""How much a reader takes before it refuses."""

import os
from dataclasses import dataclass
from typing import Literal, Self

Limit = Literal["steps", "log_bytes", "trace_bytes", "unpacked_bytes", "json_depth", "text_chars"]

_UNITS: dict[Limit, str] = {
    "steps": "steps",
    "log_bytes": "bytes",
    "trace_bytes": "bytes",
    "unpacked_bytes": "bytes",
    "json_depth": "levels",
    "text_chars": "characters",
}

# pydantic and orjson write nothing nested deeper than 255, and a stored log adds a few levels.
_DEEPEST_JSON = 240


@dataclass(frozen=True)
class Limits:
    steps: int = 10_000
    log_bytes: int = 64 * 2**20
    trace_bytes: int = 256 * 2**20
    """For the records from which one log is made, in which every prompt may repeat the history."""
    unpacked_bytes: int = 10 * 2**30
    json_depth: int = 200
    text_chars: int = 20_000
    """For a mark's reason, ideal action or quote. A step is bounded only by its log's size."""

    @classmethod
    def from_environment(cls) -> Self:
        """The defaults, changed by any RASHOMON_MAX_* variables."""
        given: dict[str, int] = {}
        for limit, unit in _UNITS.items():
            text = os.environ.get(_variable(limit), "").strip()
            if not text:
                continue
            if not text.isdecimal() or len(text) > 18 or int(text) == 0:
                raise ValueError(
                    f"{_variable(limit)} must be a whole number of {unit} above 0, not {text!r}"
                )
            given[limit] = int(text)
        if given.get("json_depth", 0) > _DEEPEST_JSON:
            raise ValueError(f"{_variable('json_depth')} can be at most {_DEEPEST_JSON}")
        return cls(**given)

    def describe(self, limit: Limit) -> str:
        """Names a limit in a refusal, with the variable that changes it."""
        return f"the limit of {getattr(self, limit):,} {_UNITS[limit]} ({_variable(limit)})"


def _variable(limit: Limit) -> str:
    return f"RASHOMON_MAX_{limit.upper()}"


DEFAULT_LIMITS = Limits()
