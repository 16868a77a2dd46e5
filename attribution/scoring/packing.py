"""A run's predictions in a tenth of the memory, without what no score looks at."""

from collections.abc import Iterable, Sequence
from typing import Any, overload

from attribution.labels import Prediction

_SCORED: dict[str, Any] = {
    **dict.fromkeys(("log", "sample", "failure", "origin", "usage"), True),
    "steps": {"__all__": {"step", "agent", "confidence", "category"}},
}


class PackedRun(Sequence[Prediction]):
    """Each is kept as JSON, and made again whenever it is read."""

    def __init__(self, predictions: Iterable[Prediction]) -> None:
        self._packed = [
            each.model_dump_json(include=_SCORED, exclude_defaults=True).encode()
            for each in predictions
        ]

    def __len__(self) -> int:
        return len(self._packed)

    @overload
    def __getitem__(self, place: int) -> Prediction: ...
    @overload
    def __getitem__(self, place: slice) -> list[Prediction]: ...
    def __getitem__(self, place: int | slice) -> Prediction | list[Prediction]:
        if isinstance(place, slice):
            return list(map(Prediction.model_validate_json, self._packed[place]))
        return Prediction.model_validate_json(self._packed[place])
