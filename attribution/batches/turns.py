"""Which of a batch's samples is next, and what becomes of one that its server would not serve."""

import threading
from collections import deque

from attribution.batches.ledger import SampleLedger
from attribution.batches.plan import Plan
from attribution.labels import Prediction
from attribution.llm.model import UNSERVED
from attribution.llm.reply_file import ReplyFile
from attribution.llm.setbacks import Setbacks
from attribution.methods.sample import Unserved


class Turns:
    """Shared by the threads. A sample is known by its place in the plan."""

    def __init__(self, plan: Plan, replies: ReplyFile | None) -> None:
        self._tries, self._replies = plan.tries, replies
        self._waiting, self._under_way = deque(range(len(plan.tries))), 0
        self._changed = threading.Condition()
        self._setbacks = [Setbacks() for _ in plan.models]
        self._held: dict[str, tuple[Unserved, SampleLedger]] = {}
        self._marked = replies.set_back() if replies else set()
        for place, attempt in enumerate(plan.tries):
            if attempt.work in self._marked:
                self._of(place).doubted.add(attempt.log.id)
        self.settled: dict[int, Prediction | None] = {}

    @property
    def trouble(self) -> str:
        """Why samples are held, the model with an outage first."""
        troubled = [each for each in self._setbacks if each.held]
        return max(troubled, key=lambda each: each.outage).trouble if troubled else ""

    def take(self) -> int | None:
        """None when no sample is left, or in an outage. Each place needs a `leave`."""
        with self._changed:
            # Errors come faster than replies, so one that is under way may yet disprove an outage.
            self._changed.wait_for(lambda: not (self._outage() and self._under_way))
            if self._outage() or not self._waiting:
                return None
            put_off = {log for each in self._setbacks for log in each.put_off}
            held = {held.log for each in self._setbacks for held in each.held}
            place = next(
                place
                for avoided in (put_off, held, set())
                for place in self._waiting
                if self._tries[place].log.id not in avoided
            )
            self._waiting.remove(place)
            self._under_way += 1
            return place

    def leave(self) -> None:
        with self._changed:
            self._under_way -= 1
            self._changed.notify_all()

    def made(self, place: int, prediction: Prediction, ledger: SampleLedger) -> None:
        with self._changed:
            self._settle(place, prediction)
            if prediction.failure in UNSERVED:
                self._of(place).at_fault.add(prediction.log)
            elif prediction.usage and prediction.usage.calls:
                self._fail(self._of(place).answered(prediction.log, ledger.asked_at))

    def unserved(self, place: int, error: Unserved, ledger: SampleLedger) -> None:
        with self._changed:
            attempt, setbacks = self._tries[place], self._of(place)
            if ledger.unserved_before:
                setbacks.at_fault.add(attempt.log.id)
            if self._replies:
                self._replies.mark(attempt.work, set_back=True)
                self._marked.add(attempt.work)
            self._held[str(place)] = error, ledger
            trouble = f"{attempt.model.name if attempt.model else ''}: {error}"
            self._fail(setbacks.erred(attempt.log.id, str(place), trouble))

    def finish(self) -> None:
        with self._changed:
            if not (self._waiting or self._under_way):
                for setbacks in self._setbacks:
                    self._fail(setbacks.finish())

    def _fail(self, places: list[str]) -> None:
        for place in places:
            error, ledger = self._held.pop(place)
            ledger.record_unserved(error)
            self._settle(int(place), error.prediction)

    def _settle(self, place: int, prediction: Prediction) -> None:
        attempt = self._tries[place]
        if self._replies and attempt.work in self._marked:
            self._replies.mark(attempt.work, set_back=False)
        self.settled[place] = prediction.model_copy(update={"sample": attempt.sample})

    def _outage(self) -> bool:
        return any(each.outage for each in self._setbacks)

    def _of(self, place: int) -> Setbacks:
        return self._setbacks[self._tries[place].sample % len(self._setbacks)]
