"""Many annotators saving on a fixed schedule, by turns with no job and beside two big ones."""

import asyncio
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import median, quantiles

from benchmarks import bulk_study
from benchmarks.crowd_jobs import Jobs, Span
from benchmarks.rows import Choices, Row
from benchmarks.served import Mode, Tab, database_of, enrol, installed, serving

_SAVES_A_MARK = 5


@dataclass(frozen=True)
class Size:
    people: int
    every: float  # seconds between one person's saves
    copies: int  # of Who&When
    rounds: int
    idle: float  # seconds a round


@dataclass
class Outcome:
    saves: list[tuple[float, float]] = field(default_factory=list)  # when due, and how long
    lateness: list[float] = field(default_factory=list)  # the load generator's own
    errors: list[str] = field(default_factory=list)
    lost: int = 0

    def within(self, spans: list[Span]) -> list[float]:
        return [
            seconds * 1000
            for due, seconds in self.saves
            if any(start <= due < end for start, end in spans)
        ]


def measure(choices: Choices) -> Iterator[Row]:
    size = Size(10, 0.5, 1, 1, 1) if choices.quick else Size(200, 3, 10, 3, 6)
    source = choices.data or bulk_study.made_up_logs(choices.scratch / "made-up")
    files = choices.scratch / "logs"
    logs = bulk_study.copy_logs(source, files, size.copies)
    for mode, name, target in ((Mode.TEAM, "team", 5), (Mode.EMBEDDED, "embedded", None)):
        work = f"{size.people} annotators, each saving every {size.every:g} s, {name}"
        if not mode.available(work):
            continue
        with installed(choices.scratch / name, mode) as installation:
            installation.run("import", "study", files)
            installation.run("label")
            installation.add_user("admin", "--project", "study", "--role", "admin")
            with serving(installation) as url:
                rounds = size.rounds if target else 1
                jobs = Jobs(installation, url, files, logs, rounds)
                tabs = [Tab(url, seat) for seat in enrol(installation, size.people)]
                outcome = asyncio.run(_crowd(tabs, size, jobs))
            with database_of(installation) as database:
                outcome.lost = sum(tab.lost(database) for tab in tabs)
        yield from _rows(work, outcome, jobs, target)


def _rows(work: str, outcome: Outcome, jobs: Jobs, target: float | None) -> Iterator[Row]:
    total = (
        f"Of {len(outcome.saves):,} saves, looked up in the database once the server had stopped."
    )
    yield Row(f"{work}, errors", len(outcome.errors), 0, "", 1, "; ".join(outcome.errors[:3]))
    yield Row(f"{work}, saves lost", outcome.lost, 0, "", 1, total)
    idle, busy = outcome.within(jobs.idle), outcome.within(jobs.both_running)
    if len(busy) < 2:
        raise RuntimeError("The import and the export did not run together while people saved.")
    note = (
        f"The floor is the median of {len(idle):,} saves with no job; their 95th percentile is "
        f"{_p95(idle):.1f} ms. {len(busy):,} saves fell in the "
        f"{sum(end - start for start, end in jobs.both_running):.0f} s in which an import and an "
        f"export of {jobs.logs:,} logs were both running: median {median(busy):.1f} ms, slowest "
        f"{max(busy):.0f} ms. From each upload's start to the jobs' end, the 95th percentile is "
        f"{_p95(outcome.within(jobs.busy)):.1f} ms. The load generator sent 95% of saves within "
        f"{_p95(outcome.lateness) * 1000:.1f} ms of their time."
    )
    yield Row(f"{work}, 95th percentile", _p95(busy), median(idle), "ms", target, note)


def _p95(values: list[float]) -> float:
    return quantiles(values, n=20, method="inclusive")[-1]


async def _crowd(tabs: list[Tab], size: Size, jobs: Jobs) -> Outcome:
    outcome, draw, over = Outcome(), random.Random(0), asyncio.Event()
    for tab in tabs:
        await tab.connect()
    began = time.monotonic()
    people = [
        asyncio.create_task(
            _annotate(tab, began + draw.uniform(0, size.every), size.every, over, outcome)
        )
        for tab in tabs
    ]
    await asyncio.sleep(size.every)  # each of the server's threads opens its connection
    await asyncio.to_thread(jobs.run, size.idle)
    over.set()
    await asyncio.gather(*people)
    for tab in tabs:
        tab.close()
    return outcome


async def _annotate(
    tab: Tab, due: float, every: float, over: asyncio.Event, outcome: Outcome
) -> None:
    """A slow reply does not move the schedule: the time that a save waits behind it counts."""
    number = 0
    while not over.is_set():
        if not (behind := max(0, time.monotonic() - due)):
            await asyncio.sleep(due - time.monotonic())
            outcome.lateness.append(time.monotonic() - due)
        try:
            seconds = await tab.save(number // _SAVES_A_MARK % tab.seat.steps)
        except (OSError, EOFError) as error:
            outcome.errors.append(repr(error))
            return
        outcome.saves.append((due, behind + seconds))
        number, due = number + 1, due + every
