"""A plan's samples, made in parallel and handed over in the plan's order."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext

from attribution.batches.ledger import SampleLedger
from attribution.batches.plan import Plan, Try
from attribution.batches.turns import Turns
from attribution.labels import Prediction
from attribution.llm import ModelError
from attribution.llm.allowance import Allowance, NotAllowed
from attribution.llm.reply_file import ReplyFile
from attribution.llm.setbacks import OUTAGE_LOGS
from attribution.logs import Log
from attribution.methods import run_sample
from attribution.methods.sample import Unserved

PARALLEL = 4

GRACE_SECONDS = 10.0
"""How long a run that must stop waits for the replies that are already paid for."""

_LOOK_AGAIN_SECONDS = 0.05

Deliver = Callable[[Log, list[Prediction]], None]


class Batch:
    """Runs once. What it cost and why it stopped can be read from it afterwards."""

    def __init__(
        self,
        plan: Plan,
        allowance: Allowance,
        replies: ReplyFile | None = None,
        *,
        parallel: int = PARALLEL,
        retry_failed: bool = False,
    ) -> None:
        if parallel < 1:
            raise ValueError("The number of parallel calls must be at least 1.")
        self.plan, self.allowance, self.replies = plan, allowance, replies
        self._parallel, self._retry_failed = parallel, retry_failed
        self._turns = Turns(plan, replies)
        self._settled = self._turns.settled
        self._ledgers: list[SampleLedger] = []
        self._lock, self._stopping = threading.Lock(), threading.Event()
        self._outages: Counter[str] = Counter()
        self._error, self._outage = "", ""
        self._fault: BaseException | None = None
        self._delivered = 0
        self.finished = 0
        self.failures: Counter[str] = Counter()
        """Of the finished samples, by the kind of their unusable reply."""
        self.astray = 0
        """The finished samples that name a step which their log does not have."""

    @property
    def reused(self) -> int:
        return sum(ledger.reused for ledger in self._ledgers)

    @property
    def hindrance(self) -> str:
        """Why some samples were not made, if it was not the user's wish."""
        return self._error or self.allowance.exhausted or self._turns.trouble or self._outage

    def run(
        self,
        deliver: Deliver,
        watch: Callable[[float], None] = lambda fraction: None,
        interrupted: Callable[[], None] = lambda: None,
    ) -> None:
        """Gives `deliver` each log that has a finished sample, also before a KeyboardInterrupt."""
        tries = len(self.plan.tries)
        ends: list[threading.Event] = []
        try:
            ends.extend(self._start_worker() for _ in range(min(self._parallel, tries)))
            while _any_working(ends) and not self._stopping.is_set():
                self._deliver(deliver, only_settled=True)
                watch(len(self._settled) / tries)
            self._stop(ends)
        except KeyboardInterrupt:
            self._halt()
            interrupted()
            try:
                self._stop(ends)
            finally:
                self._deliver(deliver, only_settled=False)
            raise
        except BaseException:
            self._stop(ends)
            raise
        self._deliver(deliver, only_settled=False)
        if self._fault:
            raise self._fault

    def _start_worker(self) -> threading.Event:
        ended = threading.Event()

        def work() -> None:
            try:
                self._work()
            finally:
                ended.set()

        # A daemon, so that a server that never answers cannot keep the process alive.
        threading.Thread(target=work, daemon=True).start()
        return ended

    def _halt(self) -> None:
        self._stopping.set()
        self.allowance.close()

    def _stop(self, ends: list[threading.Event]) -> None:
        self._halt()
        deadline = time.monotonic() + GRACE_SECONDS
        while _any_working(ends) and time.monotonic() < deadline:
            pass

    def _deliver(self, deliver: Deliver, *, only_settled: bool) -> None:
        size = self.plan.samples_a_log
        while self._delivered < len(self.plan.logs):
            places = range(self._delivered * size, (self._delivered + 1) * size)
            if only_settled and not all(place in self._settled for place in places):
                return
            log = self.plan.logs[self._delivered]
            self._delivered += 1
            if samples := [sample for place in places if (sample := self._settled.get(place))]:
                deliver(log, samples)
                self.finished += len(samples)
                self.failures.update(sample.failure for sample in samples if sample.failure)
                real = (None, *range(len(log.steps)))
                self.astray += sum(any(s.step not in real for s in each.steps) for each in samples)

    def _work(self) -> None:
        try:
            while not self._stopping.is_set() and (place := self._turns.take()) is not None:
                try:
                    self._make(place)
                finally:
                    self._turns.leave()
            if not (self._stopping.is_set() or self.allowance.exhausted):
                self._turns.finish()
        except BaseException as fault:
            self._fault = self._fault or fault
            self._halt()

    def _make(self, place: int) -> None:
        attempt = self.plan.tries[place]
        ledger = SampleLedger(
            attempt.work, self.allowance, self.replies, retry_failed=self._retry_failed
        )
        self._ledgers.append(ledger)
        try:
            self._turns.made(place, self._sample(attempt, ledger), ledger)
        except Unserved as error:
            self._turns.unserved(place, error, ledger)
        except NotAllowed:
            self._settled[place] = None  # later samples may be stored whole, and need no call
        except ModelError as error:
            self._meet(error, attempt)
            self._settled[place] = None

    def _sample(self, attempt: Try, ledger: SampleLedger) -> Prediction:
        replies = self.replies
        with replies.holding(attempt.work, self._stopping.is_set) if replies else nullcontext():
            prediction = run_sample(
                self.plan.method,
                attempt.log,
                attempt.model,
                settings=self.plan.settings,
                sample=attempt.number,
                ledger=ledger,
            )
        with self._lock:
            self._outages.pop(attempt.model.name if attempt.model else "", None)
        return prediction

    def _meet(self, error: ModelError, attempt: Try) -> None:
        """An error that is no prompt's fault, such as a rate limit, fails no sample."""
        name = attempt.model.name if attempt.model else ""
        with self._lock:
            self._outage = f"{name}: {error}"
            self._outages[name] += 1
            if not error.temporary or self._outages[name] >= OUTAGE_LOGS * self.plan.samples:
                self._error = self._error or self._outage
                self._halt()


def _any_working(ends: list[threading.Event]) -> bool:
    """Waits a moment if one is. Not by `join`, which takes a thread for dead after Ctrl+C."""
    return not all(ended.wait(_LOOK_AGAIN_SECONDS) for ended in ends)
