"""Lists of typed values in the API, a page at a time."""

from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import OpenApiParameter
from pydantic import create_model
from rest_framework.generics import GenericAPIView
from rest_framework.response import Response

from attribution.values import Value

PAGE = OpenApiParameter("page", int)


def page_of(item: type[Value]) -> type[Value]:
    """For the schema."""
    return create_model(
        f"Paginated{item.__name__}List",
        __base__=Value,
        count=int,
        next=str | None,
        previous=str | None,
        results=list[item],  # type: ignore[valid-type]
    )


def rows_on_page(view: GenericAPIView[Any], rows: Any) -> Sequence[Any]:
    return view.paginate_queryset(rows) or []


def paged(view: GenericAPIView[Any], values: Sequence[Value]) -> Response:
    return view.get_paginated_response([each.model_dump(mode="json") for each in values])
