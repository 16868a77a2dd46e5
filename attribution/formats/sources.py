"""One file's bytes, whether they lie on a disk or in an archive."""

import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, Self

from attribution.formats.problems import Problem, error, warning
from attribution.formats.text import clean_text

CHUNK_BYTES = 2**16
_SPOOLED_IN_MEMORY = 2**23
_PACKED_SUFFIXES = (".gz", ".tgz", ".tar", ".zip")


@dataclass(frozen=True)
class Origin:
    """Where a file comes from."""

    name: str
    folder: str
    stem: str
    suffix: str
    named: bool

    @classmethod
    def of(cls, name: str, *, named: bool) -> Self:
        return cls._at(clean_text(name), name, "", named)

    def member(self, path: str) -> Self:
        """A file in this archive. At its top, the archive itself is the holding folder."""
        path = path.replace("\\", "/").removeprefix("./")
        return self._at(clean_text(f"{self.name}/{path}"), path, self.stem, named=False)

    @classmethod
    def _at(cls, name: str, path: str, outer_folder: str, named: bool) -> Self:
        # macOS spells accents in file names differently, which must not change an id.
        path = unicodedata.normalize("NFC", clean_text(path))
        *folders, last = [part for part in path.split("/") if part not in ("", ".", "..")] or [""]
        file = PurePosixPath(last)
        while file.suffix.lower() in _PACKED_SUFFIXES:
            file = PurePosixPath(file.stem)
        folder = folders[-1] if folders else outer_folder
        return cls(name, folder, file.stem, file.suffix.lower(), named)

    def unrelated(self, cause: str) -> Problem:
        """Something else than what is being read: an error only if the user chose this file."""
        return error(self.name, cause) if self.named else warning(self.name, f"skipped: {cause}")


class Source:
    """A stream that is read once, whose beginning can be looked at first."""

    def __init__(self, origin: Origin, stream: IO[bytes]) -> None:
        self.origin = origin
        self.head = stream.read(CHUNK_BYTES)
        self._stream = stream
        self._unread = self.head

    def read(self, size: int = CHUNK_BYTES) -> bytes:
        if not self._unread:
            return self._stream.read(size)
        taken, self._unread = self._unread[:size], self._unread[size:]
        return taken if len(taken) == size else taken + self._stream.read(size - len(taken))

    def chunks(self) -> Iterator[bytes]:
        return iter(self.read, b"")

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The whole content for random access, copied to a temporary file only if need be."""
        if self._stream.seekable():
            self._stream.seek(0)
            yield self._stream
            return
        with tempfile.SpooledTemporaryFile(_SPOOLED_IN_MEMORY) as copy:
            for chunk in self.chunks():
                copy.write(chunk)
            copy.seek(0)
            yield copy
