"""The columns of a value type, for formats that fix their schema before the first row."""

from types import NoneType, UnionType
from typing import Any, Literal, TypeAlias, Union, get_args, get_origin

from pydantic import BaseModel

from attribution.formats.json_columns import JSON_COLUMNS

Shape: TypeAlias = "str | list[Shape] | dict[str, Shape]"
"""An Arrow type's name, a list that holds its items' shape, or a struct's fields."""

_SCALARS = {str: "string", int: "int64", float: "float64", bool: "bool"}


def columns_of(model: type[BaseModel]) -> dict[str, Shape]:
    return {
        JSON_COLUMNS.get(name, name): "string" if name in JSON_COLUMNS else _shape(field.annotation)
        for name, field in model.model_fields.items()
    }


def _shape(annotation: Any) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        [kind] = (argument for argument in arguments if argument is not NoneType)
        return _shape(kind)
    if origin is tuple:
        return [_shape(arguments[0])]
    if origin is Literal:
        return "string"
    return _SCALARS.get(annotation) or columns_of(annotation)
