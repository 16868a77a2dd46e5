"""The ways a service says no. Pages, the API, commands and jobs each show the message as it is."""

from typing import Any


class Refusal(Exception):
    status = 400
    code = "invalid"

    def __init__(self, message: str, *, code: str | None = None, **facts: Any) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code
        self.facts = facts


class Invalid(Refusal):
    """The input is wrong, in the named field."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message, fields={field: [message]})
        self.field = field


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    status = 404
    code = "not_found"


class Conflict(Refusal):
    """The input is well formed, but the stored state does not allow it."""

    status = 409
    code = "conflict"


class Counting(Conflict):
    code = "counting"

    def __init__(self) -> None:
        super().__init__("These numbers are being counted. Ask again in a moment.", stale=True)


class TooLarge(Refusal):
    status = 413
    code = "too_large"
