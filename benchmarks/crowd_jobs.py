"""The admin who imports and exports while the crowd saves, and the proof that both jobs ran."""

import time
import zipfile
from pathlib import Path
from typing import Any

from benchmarks.served import database_of

Span = tuple[float, float]

_IMPORT, _EXPORT = "releases.import", "releases.export"
_ORDER = {"min_annotators": 3, "confirmed": True}
_LOOK_EVERY = 0.1
_LONGEST_ROUND = 900
_UNFINISHED = "SELECT kind, state, id FROM jobs_job WHERE state IN ('queued', 'running')"


class Jobs:
    def __init__(self, installation: Any, url: str, files: Path, logs: int, rounds: int) -> None:
        self.logs = logs
        self.idle: list[Span] = []
        self.busy: list[Span] = []
        self.both_running: list[Span] = []
        self._installation, self._api = installation, installation.api(url, "admin")
        self._zips = [_zipped(files, installation.folder / f"{n}.zip") for n in range(rounds)]

    def run(self, idle_seconds: float) -> None:
        """Jobs are watched in their table, so that watching costs the web server nothing."""
        with database_of(self._installation) as database:
            for upload in self._zips:
                began = time.monotonic()
                time.sleep(idle_seconds)
                self.idle.append((began, began := time.monotonic()))
                self._round(database, upload)
                self.busy.append((began, time.monotonic()))

    def _round(self, database: Any, upload: Path) -> None:
        """One import, and one export after another for as long as it lasts."""
        with upload.open("rb") as stream:
            batch = self._start("imports", files={"files": stream})
        exports: list[str] = []
        before, looked = set[object](), time.monotonic()
        deadline = looked + _LONGEST_ROUND
        while jobs := [
            job for job in database.execute(_UNFINISHED).fetchall() if job[0] in (_IMPORT, _EXPORT)
        ]:
            running, now = {job for job in jobs if job[1] == "running"}, time.monotonic()
            if now > deadline:
                raise RuntimeError(f"These jobs did not end: {jobs}")
            if len(running & before) == 2:
                self.both_running.append((looked, now))
            before, looked = set(running), now
            if all(kind == _IMPORT for kind, *_ in jobs):
                exports.append(self._start("exports", json=_ORDER))
            time.sleep(_LOOK_EVERY)
        self._require_whole(batch, "report", "imported")
        for export in exports:
            self._require_whole(export, "contents", "logs")

    def _start(self, what: str, **request: object) -> str:
        path = f"projects/study/{what}/"
        return f"{path}{self._api.post(path, **request).raise_for_status().json()['id']}/"

    def _require_whole(self, path: str, result: str, count: str) -> None:
        found = self._api.get(path).json()
        if found["job"]["state"] != "done" or found[result][count] != self.logs:
            raise RuntimeError(f"{path} did not do all of its work: {str(found)[:1000]}")


def _zipped(files: Path, target: Path) -> Path:
    """Under other folder names, which give the logs new ids."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in sorted(files.glob("*/*.json")):
            archive.write(file, f"{file.parent.name}-round{target.stem}/{file.name}")
    return target
