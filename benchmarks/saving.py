"""Saving a mark, in turn with a bare signed-in view that updates one row, on the same server."""

import asyncio
from collections.abc import Iterator
from statistics import mean, median

from benchmarks.rows import Choices, Row
from benchmarks.served import Mode, Tab, database_of, enrol, installed, serving, short_logs

_WARM_UP = 50


def measure(choices: Choices) -> Iterator[Row]:
    rounds = 20 if choices.quick else 2000
    for mode, database in ((Mode.EMBEDDED, "SQLite"), (Mode.POSTGRESQL, "PostgreSQL")):
        if not mode.available(work := f"Save a mark, on {database}"):
            continue
        with installed(choices.scratch / database, mode) as installation:
            installation.run("import", "study", short_logs(installation.folder, 1))
            with serving(installation) as url:
                tab, other = (Tab(url, seat) for seat in enrol(installation, 2))
                saves, floors = asyncio.run(_in_turn(tab, other, rounds))
            with database_of(installation) as stored:
                if lost := tab.lost(stored):
                    raise RuntimeError(f"{lost} saves were lost.")
        note = f"Medians of {rounds:,}. The ratio of the means is {mean(saves) / mean(floors):.2f}."
        yield Row(work, median(saves) * 1000, median(floors) * 1000, "ms", 1.5, note)


async def _in_turn(tab: Tab, other: Tab, rounds: int) -> tuple[list[float], list[float]]:
    await tab.connect()
    await other.connect()
    await other.save(0)  # the row that the floor updates
    saves, floors = [], []
    for number in range(_WARM_UP + rounds):
        saves.append(await tab.save(number % tab.seat.steps))
        edit = other.next_edit(0)
        edit["reason"] += str(number)  # SQLite would not write an unchanged row
        floors.append(await other.put(f"/bare/{other.seat.annotation}/", edit))
    tab.close()
    other.close()
    return saves[_WARM_UP:], floors[_WARM_UP:]
