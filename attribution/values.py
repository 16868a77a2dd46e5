"""The base of every value type, and the shape of a reported number."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, SerializerFunctionWrapHandler, model_serializer

FORMAT_VERSION = 1


class Value(BaseModel):
    """Immutable, validated data that crosses a boundary."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Statistic(Value):
    """A number with its 95% interval, or null with the reason why it is undefined."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = None

    @classmethod
    def undefined(cls, reason: str) -> Self:
        return cls(value=None, reason=reason)

    @model_serializer(mode="wrap")
    def _reason_only_when_given(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        fields: dict[str, Any] = serialize(self)
        if self.reason is None:
            fields.pop("reason", None)
        return fields
