"""Running the caller's own system again."""

import reprlib
import threading
from collections.abc import Callable

from attribution.values import Value


class Repair(Value):
    """One run to make again: as it was before `step`, and freely after it."""

    log: str
    """The id of the log that the run left."""
    step: int
    action: str | None
    """What the step's agent should do instead, in a model's words. None to change nothing."""
    attempt: int = 0
    """Counts the tries of this repair from 0."""


Replay = Callable[[Repair], bool]
"""Says whether the run then succeeded. It raises if the run could not be made."""


class Unplayed(Exception):
    """A replay gave no outcome, which is neither a success nor a failure."""


class Replayer:
    """One replay at a time, since few agent systems can be run from several threads."""

    def __init__(self, replay: Replay) -> None:
        if not callable(replay):
            raise ValueError("replay must be a function that takes a Repair and returns a bool.")
        self._replay, self._lock = replay, threading.Lock()

    def succeeds(self, repair: Repair) -> bool:
        try:
            with self._lock:
                outcome: object = self._replay(repair)
        except (Exception, SystemExit) as error:
            said = f"{type(error).__name__}: {str(error)[:200]}".removesuffix(": ")
            raise Unplayed(f"the replay raised {said}") from error
        if isinstance(outcome, bool):
            return outcome
        # Comparing arrays gives NumPy's own bool.
        if type(outcome).__module__ == "numpy" and type(outcome).__name__ in ("bool", "bool_"):
            return bool(outcome)
        raise Unplayed(f"the replay returned {reprlib.repr(outcome)}, not True or False")
