"""Telling a log that upsets a model's server from an outage, by what happens to other logs."""

import time

from pydantic import BaseModel

OUTAGE_LOGS = 3
"""This many different logs, failing in a row, are an outage."""


class _Held(BaseModel):
    log: str
    work: str
    at: float
    in_a_row: bool = True


class Setbacks(BaseModel):
    """One model's errors that may be a prompt's fault. `work` is the caller's name for what failed.

    A method that returns work hands it back to be recorded as failed.
    """

    held: list[_Held] = []
    """Failed, but not yet known to be at fault."""
    doubted: set[str] = set()
    """Logs that were held when the work last stopped."""
    at_fault: set[str] = set()
    """Logs since whose error the model has answered another. Their next error is recorded."""
    served: list[str] = []
    """The last few logs that the model answered."""
    trouble: str = ""

    @property
    def outage(self) -> bool:
        return len({each.log for each in self.held if each.in_a_row}) >= OUTAGE_LOGS

    @property
    def put_off(self) -> set[str]:
        """Logs to ask last, since only another log can show whose fault it is."""
        return self.doubted | {each.log for each in self.held}

    def erred(self, log: str, work: str, trouble: str) -> list[str]:
        if log in self.at_fault:
            return [work]
        self.held.append(_Held(log=log, work=work, at=time.time()))
        self.trouble = trouble
        return []

    def answered(self, log: str, asked_at: float | None) -> list[str]:
        """`asked_at` is None for a stored reply, which says nothing of the server as it is now."""
        self.served = [*(other for other in self.served if other != log), log][-OUTAGE_LOGS:]
        if asked_at is None:
            return []
        self.at_fault = (self.at_fault | self.doubted) - {log}
        self.doubted = set()
        others = [each for each in self.held if each.log != log]
        for each in others:
            each.in_a_row = False
        # A call that began before an error may be the last one before an outage.
        return self._release([each for each in others if each.at <= asked_at])

    def finish(self) -> list[str]:
        """Nothing else is left to ask, so earlier answers must decide. What stays held, stops."""
        failing = {each.log for each in self.held if each.in_a_row}
        if self.outage or not set(self.served) - failing:
            return []
        return self._release(self.held)

    def resume(self) -> None:
        """What was held is to be asked again."""
        self.doubted, self.held = self.put_off, []

    def _release(self, failed: list[_Held]) -> list[str]:
        self.held = [each for each in self.held if each not in failed]
        self.at_fault |= {each.log for each in failed}
        return [each.work for each in failed]
