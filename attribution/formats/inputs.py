"""The one way in: every reader gets its files from here."""

import io
from collections.abc import Callable, Iterator, Sequence
from typing import IO, TypeVar, cast

from attribution.formats.archives import Abandoned, Unpacker
from attribution.formats.files import InputFile, is_junk, unreadable
from attribution.formats.limits import Limits
from attribution.formats.problems import Problem, error
from attribution.formats.sources import Origin, Source

Item = TypeVar("Item")


def read_inputs(
    files: Sequence[InputFile],
    read: Callable[[Source], Iterator[Item | Problem]],
    *,
    wanted: str,
    limits: Limits,
    progress: Callable[[float], None] | None = None,
) -> Iterator[Item | Problem]:
    """Run a reader over every plain file. Finding nothing of what is `wanted` is an error."""
    total = sum(file.size for file in files) or 1
    finished, reported = 0, 0.0
    any_outcome = False
    for file in files:
        if not is_junk(file.name):
            meter, outcome = _Meter(), False
            for item in _read_file(file, meter, Unpacker(read, limits)):
                outcome = outcome or not isinstance(item, Problem) or item.severity == "error"
                yield item
                fraction = (finished + min(meter.taken, file.size)) / total
                if progress and reported < fraction < 1:
                    progress(reported := fraction)
            if file.named and not outcome:
                yield error(file.name, f"holds no {wanted}")
            any_outcome = any_outcome or outcome or file.named
        finished += file.size
    if not any_outcome:
        yield error("", f"no {wanted} were found in the given files")
    if progress:
        progress(1.0)


class _Meter(io.BufferedIOBase):
    """Counts the bytes taken from a file, which measures progress inside archives too."""

    stream: IO[bytes]
    taken = 0

    def read(self, size: int | None = -1) -> bytes:
        chunk = self.stream.read(-1 if size is None else size)
        self.taken += len(chunk)
        return chunk

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.stream.seek(offset, whence)
        position = self.stream.tell()
        if position == 0:
            self.taken = 0
        return position

    def tell(self) -> int:
        return self.stream.tell()


def _read_file(
    file: InputFile, meter: _Meter, unpacker: Unpacker[Item]
) -> Iterator[Item | Problem]:
    origin = Origin.of(file.name, named=file.named)
    try:
        with file.open() as meter.stream:
            yield from unpacker.unpack(origin, cast(IO[bytes], meter))
    except Abandoned as failure:
        yield error(origin.name, str(failure))
    except OSError as failure:
        yield unreadable(origin.name, failure)
