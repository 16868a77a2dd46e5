"""What a thread is working on, for each line that it logs meanwhile."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_fields: ContextVar[Mapping[str, str | int]] = ContextVar("log_fields")


def current() -> Mapping[str, str | int]:
    return _fields.get({})


@contextmanager
def about(**fields: str | int) -> Iterator[None]:
    token = _fields.set(fields)
    try:
        yield
    finally:
        _fields.reset(token)
