"""Opens zip, tar and gzip by content, as streams. No member is ever written under its own name."""

import copy
import gzip
import io
import stat
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Generic, TypeVar, cast

from attribution.formats.files import is_junk, natural_order
from attribution.formats.limits import Limits
from attribution.formats.problems import Problem, Refusal, error, warning
from attribution.formats.sources import CHUNK_BYTES, Origin, Source

Item = TypeVar("Item")

_DEEPEST_NESTING = 5
_ZSTANDARD = 93
_LARGEST_WINDOW = 2**27
_LONGEST_TAR_HEADER = 2**20
_OFFICE_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_DAMAGED = "the archive is damaged or cut short"


class Abandoned(Exception):
    """The rest of an archive cannot be read. Unlike a Refusal, it passes the member's reader by."""


class TooLarge(Abandoned):
    pass


class Unpacker(Generic[Item]):
    """Hands each plain file inside one input file to a reader."""

    def __init__(self, read: Callable[[Source], Iterator[Item | Problem]], limits: Limits) -> None:
        self._read = read
        self._limits = limits
        # By depth, so that the tar and the gzip around it do not count the same bytes twice.
        self._unpacked: Counter[int] = Counter()

    def unpack(self, origin: Origin, stream: IO[bytes], depth: int = 0) -> Iterator[Item | Problem]:
        source = Source(origin, stream)
        try:
            if depth > _DEEPEST_NESTING:
                raise Refusal(f"archives are nested more than {_DEEPEST_NESTING} deep")
            if source.head.startswith(b"\x1f\x8b"):
                packed = gzip.GzipFile(fileobj=cast(IO[bytes], source), mode="rb")
                yield from self.unpack(origin, self._counted(packed.read, depth), depth + 1)
            elif source.head[257:265] in (b"ustar\x0000", b"ustar  \x00"):
                yield from self._tar(source, depth)
            elif source.head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                yield from self._zip(source, depth)
            else:
                yield from self._read(source)
        except Refusal as refusal:
            yield error(origin.name, refusal.cause, refusal.place)

    def _zip(self, source: Source, depth: int) -> Iterator[Item | Problem]:
        with source.seekable() as stream:
            with _decompressing():
                archive = zipfile.ZipFile(stream)
            if _OFFICE_MEMBERS.intersection(archive.namelist()):
                stream.seek(0)
                yield from self._read(Source(source.origin, stream))
                return
            self._require_room(sum(member.file_size for member in archive.infolist()), depth)
            for member in sorted(archive.infolist(), key=lambda m: natural_order(m.filename)):
                origin = source.origin.member(_zip_name(member))
                # The rest of one of Inspect's archives only sums its samples up.
                if source.origin.suffix == ".eval" and not member.filename.startswith("samples/"):
                    continue
                if not origin.name.endswith("/") and not is_junk(origin.name):
                    yield from self._zip_member(archive, member, origin, depth)

    def _zip_member(
        self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, origin: Origin, depth: int
    ) -> Iterator[Item | Problem]:
        if member.flag_bits & 0x1:
            yield error(origin.name, "is protected by a password; pack it again without one")
        elif stat.S_ISLNK(member.external_attr >> 16):
            yield warning(origin.name, "skipped: is not an ordinary file")
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, _ZSTANDARD):
            # zipfile unpacks the other methods with no bound on memory.
            yield error(origin.name, "is compressed in an unusual way; pack it as an ordinary zip")
        else:
            try:
                with _decompressing():
                    read = _member_reader(archive, member)
                yield from self.unpack(origin, self._counted(read, depth), depth + 1)
            except TooLarge:
                raise
            except Abandoned as failure:
                yield error(origin.name, str(failure))

    def _tar(self, source: Source, depth: int) -> Iterator[Item | Problem]:
        # tarfile holds a header in memory, however long it claims to be.
        allowed, taken = _LONGEST_TAR_HEADER, 0

        def read(size: int) -> bytes:
            nonlocal taken
            chunk = source.read(size)
            taken += len(chunk)
            if taken > allowed:
                raise Abandoned(_DAMAGED)
            return chunk

        with _decompressing():
            archive = tarfile.open(fileobj=_stream_of(read), mode="r|")  # noqa: SIM115
        while True:
            with _decompressing():
                member = archive.next()
                stream = archive.extractfile(member) if member and member.isfile() else None
            if member is None:
                break
            self._require_room(member.size, depth)
            allowed = member.offset_data + member.size + _LONGEST_TAR_HEADER
            origin = source.origin.member(member.name)
            if member.isdir() or is_junk(origin.name):
                continue
            if stream is None:
                yield warning(origin.name, "skipped: is not an ordinary file")
            else:
                yield from self.unpack(origin, self._counted(stream.read, depth), depth + 1)
        # tarfile takes a broken header for the end. A true end is followed only by zeros.
        if taken < archive.offset + tarfile.BLOCKSIZE or source.read().strip(b"\x00"):
            raise Abandoned(_DAMAGED)

    def _counted(self, read: Callable[[int], bytes], depth: int) -> IO[bytes]:
        def counted(size: int) -> bytes:
            with _decompressing():
                chunk = read(size)
            self._require_room(len(chunk), depth)
            self._unpacked[depth] += len(chunk)
            return chunk

        return _stream_of(counted)

    def _require_room(self, size: int, depth: int) -> None:
        if self._unpacked[depth] + size > self._limits.unpacked_bytes:
            raise TooLarge(f"unpacks to more than {self._limits.describe('unpacked_bytes')}")


class _Stream(io.BufferedIOBase):
    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read

    def read(self, size: int | None = CHUNK_BYTES) -> bytes:
        assert size is not None and size >= 0, "a stream of unknown length is read in chunks"
        return self._read(size)


def _stream_of(read: Callable[[int], bytes]) -> IO[bytes]:
    return cast(IO[bytes], _Stream(read))


@contextmanager
def _decompressing() -> Iterator[None]:
    try:
        yield
    except Abandoned:
        raise
    except Exception as failure:  # the standard library raises a dozen kinds for damaged archives
        raise Abandoned(_DAMAGED) from failure


def _member_reader(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Callable[[int], bytes]:
    if member.compress_type != _ZSTANDARD:
        return archive.open(member).read
    import zstandard  # zipfile knows it only from Python 3.14

    packed = copy.copy(member)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
    del packed.CRC  # which is of the unpacked bytes, and is checked below
    unpacker = zstandard.ZstdDecompressor(max_window_size=_LARGEST_WINDOW)
    stream, checksum = unpacker.stream_reader(archive.open(packed), read_across_frames=True), 0

    def read(size: int) -> bytes:
        nonlocal checksum
        chunk = stream.read(size)
        checksum = zlib.crc32(chunk, checksum)
        if len(chunk) < size and checksum != member.CRC:
            raise Abandoned(_DAMAGED)
        return chunk

    return read


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 names without the flag that says so."""
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename
