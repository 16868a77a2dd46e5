"""How much the threads of one process may ask of models, and how fast."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from attribution.counting import counted
from attribution.labels import Usage


class NotAllowed(Exception):
    """No new call may start."""


class Allowance:
    """Never more than `budget_calls` start.

    A call starts only if its prompt fits in `budget_tokens` beside what is spent and the most that
    the calls under way can take. So that budget is passed by one reply at most, however many run
    at once, as long as the server counts no more tokens in a prompt than we do.
    """

    def __init__(
        self,
        *,
        budget_calls: int | None = None,
        budget_tokens: int | None = None,
        calls_a_minute: float | None = None,
    ) -> None:
        if min(budget_calls or 0, budget_tokens or 0) < 0:
            raise ValueError("A budget cannot be negative.")
        if calls_a_minute is not None and not calls_a_minute > 0:
            raise ValueError("The calls a minute must be more than 0.")
        self.budget_calls, self.budget_tokens = budget_calls, budget_tokens
        self._gap = 60 / calls_a_minute if calls_a_minute else 0
        self._changed = threading.Condition()
        self._started = self._charged = self._reserved = 0
        self._next_start = time.monotonic()
        self._closed = False
        self.spent = Usage()
        """As the servers counted it."""
        self.exhausted = ""
        """Which budget was reached, if one was."""

    @contextmanager
    def turn(self, prompt_tokens: int, reply_tokens: int) -> Iterator[None]:
        """Surrounds a call and its `charge`. It waits for room, or raises NotAllowed."""
        with self._changed:
            while (seconds := self._wait_for(prompt_tokens)) > 0:
                self._changed.wait(min(seconds, 60))
            self._started += 1
            self._reserved += prompt_tokens + reply_tokens
            self._next_start = time.monotonic() + self._gap
        try:
            yield
        finally:
            with self._changed:
                self._reserved -= prompt_tokens + reply_tokens
                self._changed.notify_all()

    def charge(self, usage: Usage, estimated_tokens: int) -> None:
        """The estimate stands in where a server counts nothing, or no budget would ever end."""
        with self._changed:
            self.spent += usage
            self._charged += usage.tokens if usage.input_tokens else estimated_tokens

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _wait_for(self, prompt_tokens: int) -> float:
        if not self._closed:
            self.exhausted = self._reached(prompt_tokens)
        if self._closed or self.exhausted:
            self.close()
            raise NotAllowed
        at_worst = self._charged + self._reserved + prompt_tokens
        if self.budget_tokens is not None and at_worst > self.budget_tokens:
            return float("inf")
        return self._next_start - time.monotonic()

    def _reached(self, prompt_tokens: int) -> str:
        if self.budget_calls is not None and self._started >= self.budget_calls:
            return f"The budget of {counted(self.budget_calls, 'call')} is spent."
        if self.budget_tokens is not None and self._charged + prompt_tokens > self.budget_tokens:
            budget = counted(self.budget_tokens, "token")
            return f"The next call would pass the budget of {budget}."
        return ""
