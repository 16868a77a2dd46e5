"""What an HTTP error means.

A server's own words are searched but never repeated: they may echo the key, whole or in part.
"""

import re

from attribution.llm.endpoint import Endpoint
from attribution.llm.model import Failure, ModelError

_NO_CREDIT = re.compile(r"insufficient_quota|billing_error|billing_not_active|credit balance")
_TOO_LONG = re.compile(r"context[ _](length|size|window|limit)|prompt is too long", re.IGNORECASE)
_SETTINGS = (
    "temperature",
    "response_format",
    "output_config",
    "max_completion_tokens",
    "max_tokens",
)


def is_out_of_credit(status: int, body: str) -> bool:
    return status == 402 or (status in {400, 403, 429} and bool(_NO_CREDIT.search(body)))


def is_too_long(status: int, body: str) -> bool:
    return status == 413 or (status in {400, 422} and bool(_TOO_LONG.search(body)))


def explain(status: int, body: str, endpoint: Endpoint) -> ModelError:
    if is_out_of_credit(status, body):
        return ModelError("The account at the model's provider has no credit left.")
    if status in {401, 403}:
        return ModelError(
            f"The model's server refused access (HTTP {status}). Check {endpoint.key_variable}."
        )
    if status in {404, 405} or status < 400:
        return ModelError(
            f"The model was not found (HTTP {status}). Check its name and the base URL."
        )
    if status == 429:
        return ModelError("The model's rate limit was reached (HTTP 429).", temporary=True)
    if status in {408, 409} or status >= 500:
        message = f"The model's server is failing or busy (HTTP {status})."
        return ModelError(message, temporary=True, failure=Failure.NO_REPLY)
    setting = next((setting for setting in _SETTINGS if setting in body), None)
    refused = f"the request's {setting}" if setting else "the request"
    failure = Failure.REJECTED if status in {400, 422} and not setting else None
    message = f"The model's server did not accept {refused} (HTTP {status})."
    return ModelError(message, failure=failure)
