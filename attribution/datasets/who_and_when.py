"""One file a log, with a single blamed step, as in Who&When (arXiv 2505.00212)."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from attribution.about import About
from attribution.datasets.dataset_format import NO_MARKS, DatasetFormat, Written, stale_warning
from attribution.datasets.turns import commonest_category, system_prompt, turn, write_json
from attribution.formats.files import is_junk
from attribution.formats.who_and_when import OUR_ID
from attribution.labels import GoldLog, GoldStep

_LONGEST_NAME = 50  # of up to four bytes each, where file systems allow 255
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|\Z)", re.IGNORECASE)


def _write(logs: Iterable[GoldLog], about: About, folder: Path) -> Written:
    folder.mkdir(exist_ok=True)
    uses: Counter[str] = Counter()
    unmarked = stale = 0
    for log in logs:
        if not log.gold:
            unmarked += 1
            continue
        stale += _blamed(log).review == "stale"
        name = f"{_safe(log.split) or 'logs'}/{_safe(log.id.rpartition('/')[2]) or 'log'}"
        uses[name.casefold()] += 1  # macOS and Windows ignore case
        use = uses[name.casefold()]
        write_json(folder / (f"{name}.json" if use == 1 else f"{name}~{use}.json"), _fields(log))
    return Written(
        logs=uses.total(),
        left_out={NO_MARKS: unmarked} if unmarked else {},
        warnings=stale_warning(stale),
    )


def _safe(name: str) -> str:
    """A name that any system takes for one ordinary file or folder. It never holds a tilde."""
    name = re.sub(r"[^\w.-]", "_", unicodedata.normalize("NFC", name))[:_LONGEST_NAME].strip(".")
    return f"_{name}" if is_junk(name) or _WINDOWS_DEVICE.match(name) else name


def _blamed(log: GoldLog) -> GoldStep:
    """`max` keeps the first of equals, which is the first in the ranking."""
    return max(log.gold, key=lambda entry: sum(view.decisive for view in entry.perspectives))


def _fields(log: GoldLog) -> dict[str, Any]:
    blamed = _blamed(log)
    fields = {
        OUR_ID: log.id,
        "question": log.task,
        "question_ID": log.task_id,
        "level": log.metadata.get("level"),
        "ground_truth": log.expected_answer,
        # The benchmark's scripts read `role` for one of its splits and `name` for the other.
        "history": [{**each, "name": each["role"]} for each in map(turn, log.steps)],
        "mistake_agent": blamed.agent,
        "mistake_step": str(blamed.step),
        "mistake_reason": blamed.reason,
        "review": "stale" if blamed.review == "stale" else None,
        "mistake_type": commonest_category(blamed) or None,
        "system_prompt": system_prompt(log),
    }
    return {name: value for name, value in fields.items() if value is not None}


FORMAT = DatasetFormat(
    name="who-and-when",
    label="Who&When",
    description="One file a log with a single blamed step, for tools that want one answer.",
    suffix="",
    media_type="application/zip",
    write=_write,
)
