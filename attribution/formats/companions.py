"""Small files that belong to the log beside them, wherever in a folder or an archive they come."""

import io
import posixpath
import tempfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from attribution.formats.files import InputFile
from attribution.formats.inputs import read_inputs
from attribution.formats.limits import Limits
from attribution.formats.problems import Problem, Refusal, quoted
from attribution.formats.sources import Origin, Source


class Companions:
    """The files are gone through for them once, and only when a reader asks for one."""

    def __init__(self, files: Sequence[InputFile], names: Collection[str], limits: Limits) -> None:
        self._files, self._names, self._limits = files, names, limits
        self._store = tempfile.SpooledTemporaryFile(2**23)  # noqa: SIM115 (see `close`)
        self._places: dict[str, tuple[Origin, int, int]] | None = None
        self._met: dict[str, Origin] = {}
        self._used: set[str] = set()

    def files(self) -> list[InputFile]:
        """A companion gives no log, so it must not count as asked for."""
        return [replace(f, named=False) if self._is_one(f.name) else f for f in self._files]

    def passes_over(self, origin: Origin) -> bool:
        if found := self._is_one(origin.name):
            self._met[origin.name] = origin
        return found

    def fetch(self, path: str) -> Source | None:
        if self._places is None:
            found = read_inputs(self._files, self._keep, wanted="files", limits=self._limits)
            self._places = {each[0].name: each for each in found if not isinstance(each, Problem)}
        if path not in self._places:
            return None
        origin, start, size = self._places[path]
        if size > self._limits.log_bytes:
            raise Refusal(f"{quoted(path)} is larger than {self._limits.describe('log_bytes')}")
        self._used.add(path)
        self._store.seek(start)
        return Source(origin, io.BytesIO(self._store.read(size)))

    def strays(self) -> Iterator[Problem]:
        for path, origin in self._met.items():
            if path not in self._used:
                yield origin.unrelated("it describes a log that is not beside it; give its folder")

    def close(self) -> None:
        self._store.close()

    def _is_one(self, path: str) -> bool:
        return posixpath.basename(path) in self._names

    def _keep(self, source: Source) -> Iterator[tuple[Origin, int, int]]:
        if self._is_one(source.origin.name):
            start, size = self._store.seek(0, io.SEEK_END), 0
            while size <= self._limits.log_bytes and (chunk := source.read()):
                size += self._store.write(chunk)
            yield source.origin, start, size
