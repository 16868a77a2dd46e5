"""What the two SDKs share: the HTTP client, its retries and its logging."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

import httpx2
from pydantic import BaseModel

from attribution.llm.endpoint import Endpoint
from attribution.llm.model import Failure, ModelError
from attribution.llm.refusals import is_out_of_credit

RETRIES = 2
"""Made by the SDK, after a lost connection, a 429 or a 5xx, honouring Retry-After."""

CONNECT_SECONDS = 10.0

LONGEST_WAIT_SECONDS = 120

Body = TypeVar("Body", bound=BaseModel)

_LIBRARIES = {"anthropic", "httpcore2", "httpx2", "openai"}
_calling = ContextVar("calling", default=False)


@contextmanager
def http_client(endpoint: Endpoint) -> Iterator[httpx2.Client]:
    """A client during whose life the libraries log nothing, since they log URLs and headers."""
    with httpx2.Client(
        timeout=httpx2.Timeout(endpoint.timeout, connect=min(endpoint.timeout, CONNECT_SECONDS)),
        event_hooks={"response": [_forbid_retry_without_credit, _forbid_long_wait]},
    ) as client:
        for name in list(logging.root.manager.loggerDict):
            if name.partition(".")[0] in _LIBRARIES:
                logging.getLogger(name).addFilter(_outside_our_calls)
        token = _calling.set(True)
        try:
            yield client
        except httpx2.InvalidURL:
            raise ModelError("The model's base URL is not valid.") from None
        finally:
            _calling.reset(token)


def read_body(response: httpx2.Response, shape: type[Body]) -> Body:
    """The SDKs do not validate replies, and a wrong base URL may answer 200 with anything."""
    try:
        return shape.model_validate(json.loads(response.text))
    except (ValueError, RecursionError):
        raise ModelError(
            "The server's answer was not a model's reply. Check the provider and the base URL."
        ) from None


def unreachable(cause: BaseException | None, *, timed_out: bool) -> ModelError:
    problem = "did not answer in time" if timed_out else "could not be reached"
    unsent = isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError)
    failure = None if unsent else Failure.NO_REPLY
    return ModelError(f"The model's server {problem}.", temporary=True, failure=failure)


def _outside_our_calls(record: logging.LogRecord) -> bool:
    return not _calling.get()


def _forbid_retry_without_credit(response: httpx2.Response) -> None:
    # Both SDKs retry every 429 unless this header says otherwise.
    if response.status_code == 429:
        response.read()
        if is_out_of_credit(response.status_code, response.text):
            response.headers["x-should-retry"] = "false"


def _forbid_long_wait(response: httpx2.Response) -> None:
    # Anthropic's SDK would sleep for days without a word. The caller can say so, and resume.
    with suppress(ValueError):
        if float(response.headers.get("retry-after", "0")) > LONGEST_WAIT_SECONDS:
            response.headers["x-should-retry"] = "false"
