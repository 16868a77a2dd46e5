"""Jobs are known by name, so that an earlier app can start a later one's."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any, TypeVar

from django.utils.module_loading import autodiscover_modules

Handler = TypeVar("Handler", bound=Callable[..., Any])


class Queue(StrEnum):
    """Each queue has its own threads, so that a long job never holds up the consensus."""

    QUICK = "quick"
    BULK = "bulk"
    MODELS = "models"


@dataclass(frozen=True)
class Kind:
    handler: Callable[..., Any]
    queue: Queue


_kinds: dict[str, Kind] = {}


def job(name: str, queue: Queue) -> Callable[[Handler], Handler]:
    """Register a handler. It gets a progress callback first, and must be safe to run twice."""

    def register(handler: Handler) -> Handler:
        _kinds[name] = Kind(handler, queue)
        return handler

    return register


def kind(name: str) -> Kind:
    _discover()
    return _kinds[name]


@cache
def _discover() -> None:
    autodiscover_modules("tasks")
