"""Adds a stored installation: `python -m tests.stored.make NAME`. Never change an old one."""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from annotate.site.startup import start
from attribution.llm.reply_file import ReplyFile
from tests.stored.reading import results


def make(target):
    target.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        for name in [name for name in os.environ if name.startswith(("RASHOMON_", "OPENAI_"))]:
            del os.environ[name]
        os.environ["RASHOMON_HOME"] = folder
        (home / "secret_key").write_text("a-throwaway-key-that-is-published-with-the-tests")
        start()
        from annotate.backups.saving import back_up
        from tests.stored.filling import fill

        token = fill()
        ReplyFile(home / "replies.sqlite3").mark("abc", set_back=True)
        recorded = {"token": token, "results": results(token)}
        (target / "recorded.json").write_text(json.dumps(recorded, separators=(",", ":")) + "\n")
        back_up(target / "backup.zip", replies=home / "replies.sqlite3", warn=sys.exit)
        shutil.copytree(home / "files", target / "home" / "files")
        shutil.copy(home / "secret_key", target / "home")
        for name in ("rashomon.sqlite3", "replies.sqlite3"):
            with closing(sqlite3.connect(home / name)) as database:
                database.execute("VACUUM INTO ?", [str(target / "home" / name)])


if __name__ == "__main__":
    make(Path(__file__).parent / sys.argv[1])
