"""The folders that the scripts of MP-Bench (arXiv 2603.25001) read.

They know only the annotators 1, 2 and 3, on every log, and the splits `manual` and `automatic`.
So a numbered folder is a seat, and each file names the person who filled it.
"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from attribution.about import About
from attribution.datasets.dataset_format import NO_ANNOTATORS, DatasetFormat, Written, stale_warning
from attribution.datasets.turns import commonest_category, system_prompt, turn, write_json
from attribution.formats.files import natural_order
from attribution.formats.mp_bench_labels import split_for
from attribution.formats.mp_bench_marks import TEXT_FIELDS
from attribution.formats.who_and_when import OUR_ID
from attribution.formats.writing import json_line
from attribution.labels import GoldLog, Perspective

_SEATS = 3
_NO_FAILURE = {"fail_annotation": "0", "fail_category": "", "fail_reason": "", "ideal_action": ""}


def _write(logs: Iterable[GoldLog], about: About, folder: Path) -> Written:
    folder.mkdir(exist_ok=True)
    numbers: Counter[str] = Counter()
    unread = not_three = stale = 0
    with (folder / "index.jsonl").open("wb") as index:
        for log in logs:
            if not log.annotators:
                unread += 1
                continue
            stale += sum(entry.review == "stale" for entry in log.gold)
            not_three += len(log.annotators) != _SEATS
            split = split_for(log.split)
            numbers[split] += 1
            file = f"{split}/{numbers[split]}.json"
            people = sorted(log.annotators, key=natural_order)
            seats = {str(seat): person for seat, person in enumerate(people, 1)}
            _write_log(log, seats, folder, file)
            line = {"file": file, OUR_ID: log.id, "split": log.split, "partition": log.partition}
            index.write(json_line({**line, "annotators": seats}))
    caution = (
        f"Logs that do not have exactly three annotators: {not_three:,}. MP-Bench's consolidation "
        "script skips a log with fewer and reads only three, so use annotated/unified_rashomon."
    )
    return Written(
        logs=numbers.total(),
        left_out={NO_ANNOTATORS: unread} if unread else {},
        warnings=((caution,) if not_three else ()) + stale_warning(stale),
    )


def _write_log(log: GoldLog, seats: dict[str, str], folder: Path, file: str) -> None:
    task = {OUR_ID: log.id, "question": log.task, "ground_truth": log.expected_answer or ""}
    turns = [turn(step) for step in log.steps]
    for seat, person in seats.items():
        failures = {
            entry.step: _failure(entry.step, view)
            for entry in sorted(log.gold, key=lambda entry: entry.step)
            for view in entry.perspectives
            if view.annotator == person
        }
        # Only failures, since the leaderboard's script counts every listed step as a vote.
        labels = {"log_source": log.id, "annotation": list(failures.values())}
        write_json(
            folder / "MP-Bench" / seat / file, {OUR_ID: log.id, "annotator": person, **labels}
        )
        history = [
            {**each, **failures.get(step, {"step": str(step), **_NO_FAILURE})}
            for step, each in enumerate(turns)
        ]
        whole = {"is_correct": None, "history": history, "system_prompt": system_prompt(log)}
        write_json(folder / "annotated" / seat / file, {**task, "annotator": person, **whole})
    write_json(folder / "annotated" / "unified_rashomon" / file, {**task, **_merged(log)})


def _failure(step: int, view: Perspective) -> dict[str, Any]:
    texts = {theirs: getattr(view, ours) for theirs, ours in TEXT_FIELDS.items()}
    return {"step": str(step), "fail_annotation": "1", **texts, "decisive": view.decisive}


def _merged(log: GoldLog) -> dict[str, Any]:
    shared = sum(entry.votes > 1 for entry in log.gold)
    return {
        "final_fail_annotations": {
            str(entry.step): {
                "fail_reason": entry.reason,
                "ideal_action": entry.ideal_action,
                "fail_category": commonest_category(entry),
                "annotator_count": entry.votes,
                **({"review": "stale"} if entry.review == "stale" else {}),
            }
            for entry in log.gold
        },
        "summary": {
            "total_fail_steps": len(log.gold),
            "multi_annotator_steps": shared,
            "single_annotator_steps": len(log.gold) - shared,
        },
    }


FORMAT = DatasetFormat(
    name="mp-bench",
    label="MP-Bench",
    description="Each annotator's labels and the merged gold, laid out for MP-Bench's scripts.",
    suffix="",
    media_type="application/zip",
    write=_write,
)
