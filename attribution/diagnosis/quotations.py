"""Quotations, looked up again: a prediction that was brought can claim anything."""

from collections.abc import Iterable

from pydantic import Field

from attribution.findings import Quotation
from attribution.logs import Log
from attribution.methods.blinding import blind
from attribution.methods.excerpts import texts_of
from attribution.methods.quoting import quotation
from attribution.methods.settings import Settings
from attribution.values import Value


class Quoted(Value):
    step: int
    text: str
    in_input: bool = Field(False, description="It is only in what the step's model was given.")


class Quotes(Value):
    found: tuple[Quoted, ...] = ()
    not_found: tuple[Quoted, ...] = Field((), description="Not in that step, so no evidence.")


class Source:
    """A log to quote from."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.case = blind(log, Settings())
        bare = tuple(step.model_copy(update={"model_input": None}) for step in log.steps)
        self._without_inputs = self.case.model_copy(update={"steps": bare})

    def has(self, step: int | None) -> bool:
        return step is not None and 0 <= step < len(self.log.steps)

    def speaker(self, step: int | None) -> str | None:
        return self.log.steps[step].agent if step is not None and self.has(step) else None

    def check(self, claimed: Iterable[Quotation]) -> Quotes:
        found, not_found = [], []
        for step, text in dict.fromkeys((each.step, each.text.strip()) for each in claimed):
            if quotation(self._without_inputs, step, text).found:
                found.append(Quoted(step=step, text=text))
            elif quotation(self.case, step, text).found:
                found.append(Quoted(step=step, text=text, in_input=True))
            elif text and not self._holds(step, text):
                not_found.append(Quoted(step=step, text=text))
        return Quotes(found=found, not_found=not_found)

    def _holds(self, step: int, text: str) -> bool:
        """A scrap such as "{}" is too short to be evidence, but is no false quotation either."""
        texts = texts_of(self.log.steps[step]).values() if self.has(step) else ()
        return any(text in each for each in texts)
