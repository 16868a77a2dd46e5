"""A reader that another package adds, found as an installed one is."""

import os
import subprocess
import sys

from tests.installation import ROOT

READER = """
from attribution.formats import Draft, LogFormat

def read(document):
    _, task, *turns = document.lines()
    names = ("agent", "content")
    steps = [dict(zip(names, turn.split(": "), strict=True)) for turn in turns if turn]
    yield Draft({"task": task, "steps": steps})

FORMAT = LogFormat("play", lambda document: document.head.startswith("PLAY"), read)
"""


def test_it_is_recognised_and_its_faults_stop_no_other_file(tmp_path):
    (info := tmp_path / "plays-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: plays\nVersion: 1.0\n")
    points = "[rashomon.log_formats]\nplay = plays:FORMAT\nlost = nowhere:FORMAT\n"
    (info / "entry_points.txt").write_text(points)
    (tmp_path / "plays.py").write_text(READER)
    (tmp_path / "bad.txt").write_text("PLAY\nA task\nno speaker\n")
    (tmp_path / "good.txt").write_text("PLAY\nA task\nAda: Hello\n")
    done = subprocess.run(
        [sys.executable, ROOT / "manage.py", "convert", "bad.txt", "good.txt"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert '"agent":"Ada","content":"Hello"' in done.stdout
    assert "bad.txt: the play reader failed (ValueError(" in done.stderr
    assert "nowhere:FORMAT was not loaded" in done.stderr
