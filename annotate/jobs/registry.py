"""Jobs are known by name, so that an earlier app can start a later one's."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any, TypeVar

from django.utils.module_loading import autodiscover_modules

from annotate.refusals import Refusal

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
    keep: bool = True
    on_failure: Callable[..., None] | None = None


_kinds: dict[str, Kind] = {}


def job(
    name: str, queue: Queue, *, keep: bool = True, on_failure: Callable[..., None] | None = None
) -> Callable[[Handler], Handler]:
    """Register a handler. It gets a progress callback first, and must be safe to run twice.

    Without `keep`, the job's row goes once it is done. `on_failure` gets the error and the
    arguments, in the transaction in which the job fails for good.
    """

    def register(handler: Handler) -> Handler:
        _kinds[name] = Kind(handler, queue, keep, on_failure)
        return handler

    return register


def kind(name: str) -> Kind:
    """A job that another version stored fails in plain sight, and stops no sweeper."""
    _discover()
    return _kinds.get(name) or Kind(_refuse, Queue.QUICK)


def _refuse(*progress: object, **arguments: object) -> None:
    raise Refusal("This worker's version of Rashomon does not know this kind of job.")


def names_on(queue: Queue) -> list[str]:
    _discover()
    return [name for name, kind in _kinds.items() if kind.queue is queue]


@cache
def _discover() -> None:
    autodiscover_modules("tasks")
