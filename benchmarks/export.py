"""Time and peak memory of an export and a release, on a made-up study of any size."""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

_MANAGE = Path(__file__).resolve().parents[1] / "manage.py"
_CREDITS = ("--creator", "Nobody", "--licence", "MIT", "--url", "https://example.org/")


def _write_study(folder: Path, logs: int) -> None:
    """Each log has 12 steps of 500 characters, and three annotations of two marks."""
    draw = random.Random(0)
    with (folder / "logs.jsonl").open("w") as lines, (folder / "labels.csv").open("w") as sheet:
        rows = csv.writer(sheet)
        rows.writerow(["log", "annotator", "step", "reason", "ideal_action"])
        for log in range(logs):
            steps = [
                {"agent": f"A{n % 3}", "content": f"{log} {n} ".ljust(500, "x")} for n in range(12)
            ]
            lines.write(json.dumps({"id": str(log), "task": str(log // 2), "steps": steps}) + "\n")
            for who in draw.sample("uvwxyz", 3):
                for step in draw.sample(range(4), 2):
                    rows.writerow([log, who, step, f"Reason {who} {log} {step}", "Do better"])


def _run(folder: Path, *arguments: str) -> str:
    began = time.monotonic()
    process = subprocess.Popen(
        [sys.executable, _MANAGE, *arguments],
        cwd=folder,
        env={"PATH": os.environ["PATH"], "RASHOMON_HOME": str(folder / "home")},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"`rashomon {' '.join(arguments)}` failed.")
    return f"{time.monotonic() - began:.0f} s, {usage.ru_maxrss / 1024:.0f} MB"  # as Linux counts


@click.command()
@click.argument("sizes", type=click.IntRange(min=6), nargs=-1, required=True)
def main(sizes: tuple[int, ...]) -> None:
    for logs in sizes:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            _write_study(folder, logs)
            _run(folder, "import", "study", "logs.jsonl")
            _run(folder, "import-labels", "study", "labels.csv")
            export = _run(folder, "export", "study", "--output", "gold.jsonl")
            release = _run(folder, "release", "study", "1", "--partition", "70/10/20", *_CREDITS)
            click.echo(f"{logs:,} logs. Export: {export}. Release: {release}.")


if __name__ == "__main__":
    main()
