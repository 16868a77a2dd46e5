"""The backup file: a zip whose manifest lists every other member with its checksum.

Every later version must read what this one writes. A change of meaning needs a new `VERSION`.
"""

import hashlib
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Literal

import orjson
from pydantic import BaseModel

from annotate.durable import sync
from annotate.refusals import Refusal

VERSION = 1
FILES = "files/"
SECRET_KEY = "secret_key"
REPLIES = "replies.sqlite3"

_MARKER = "rashomon-backup"
"""The first member, by which a backup that has lost its end is still known for one."""
_MANIFEST = "manifest.json"
_NAME_OFFSET = 30
_CHUNK = 1024**2
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError)

Kind = Literal["text", "integer", "real", "boolean", "date", "timestamp", "bytes", "uuid"]


class Table(BaseModel):
    columns: dict[str, Kind]
    rows: int
    last_id: int | None
    """The highest that was ever given, so that a deleted row's id is not used again."""


class Manifest(BaseModel):
    version: int
    rashomon: str
    made_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    checksums: dict[str, str]
    lacking: list[str] = []
    """Stored files that were missing or damaged when it was made."""

    @property
    def files(self) -> dict[str, str]:
        """Each stored file's name, with its checksum."""
        members = self.checksums.items()
        return {name.removeprefix(FILES): sha for name, sha in members if name.startswith(FILES)}


def member_of(table: str) -> str:
    return f"tables/{table}.jsonl"


def is_safe(name: str) -> bool:
    parts = name.split("/")
    return not ({"", ".", ".."} & set(parts) or "\\" in name) and name.isprintable()


def chunks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(_CHUNK), b"")


class Writer:
    def __init__(self, packed: zipfile.ZipFile) -> None:
        self._packed = packed
        self.checksums: dict[str, str] = {}
        packed.writestr(_MARKER, b"")

    def add(self, name: str, content: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        with self._packed.open(name, "w", force_zip64=True) as member:
            for chunk in content:
                digest.update(chunk)
                member.write(chunk)
        self.checksums[name] = digest.hexdigest()

    def forget(self, name: str) -> None:
        """A zip cannot shrink, so the member only leaves its index."""
        self.checksums.pop(name, None)
        if member := self._packed.NameToInfo.pop(name, None):
            self._packed.filelist.remove(member)

    def finish(self, manifest: Manifest) -> None:
        self._packed.writestr(_MANIFEST, manifest.model_dump_json())


@contextmanager
def creating(path: Path) -> Iterator[Writer]:
    """The file appears once it is whole and on the disk, for its owner's eyes only."""
    _require_free(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(prefix=".backup-", suffix=".part", dir=path.parent)
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as stream:
            with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as packed:
                yield Writer(packed)
            stream.flush()
            os.fsync(handle)
        try:
            os.link(draft, path)  # unlike a rename, it never replaces a file
        except OSError:
            _require_free(path)
            draft.rename(path)  # this file system has no links
        sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _require_free(path: Path) -> None:
    if os.path.lexists(path):
        raise Refusal(f"{path} exists already, and a backup replaces nothing. Name a new file.")


class Archive:
    """A backup whose every member has been checked."""

    def __init__(self, path: Path, packed: zipfile.ZipFile) -> None:
        self.path, self._packed = path, packed
        fields = orjson.loads(packed.read(_MANIFEST))
        version = fields.get("version") if isinstance(fields, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise self.newer(f"its format is {version}")
        self.manifest = Manifest.model_validate(fields)
        self._check_names(packed.namelist())
        for name, checksum in self.manifest.checksums.items():
            try:
                with packed.open(name) as member:
                    sound = hashlib.file_digest(member, "sha256").hexdigest() == checksum  # type: ignore[call-overload]
            except _UNREADABLE:
                sound = False
            if not sound:
                raise self.damaged(f"{name} does not match its checksum")

    def _check_names(self, names: list[str]) -> None:
        listed = self.manifest.checksums.keys()
        tables = {member_of(table) for table in self.manifest.tables}
        for name in (*names, *listed):
            if not is_safe(name):
                raise Refusal(f"{self.path} holds an unsafe path, {name!r}.")
        if len(set(names)) < len(names):
            raise self.damaged("two of its members have one name")
        for name in sorted((listed - set(names)) | (tables - listed)):
            raise self.damaged(f"it lacks {name!r}")
        for name in set(names) - tables - {_MARKER, _MANIFEST}:
            if name not in listed or not (name.startswith(FILES) or name in (SECRET_KEY, REPLIES)):
                raise self.damaged(f"{name} does not belong in it")

    def open(self, name: str) -> IO[bytes]:
        return self._packed.open(name)

    def size_of(self, name: str) -> int:
        return self._packed.getinfo(name).file_size

    def damaged(self, how: str) -> Refusal:
        return Refusal(f"{self.path} is damaged: {how}.")

    def newer(self, sign: str) -> Refusal:
        return Refusal(
            f"{self.path} was made by a newer version of Rashomon ({sign}). Upgrade to restore it."
        )


@contextmanager
def verified(path: Path) -> Iterator[Archive]:
    with path.open("rb") as stream:
        marked = stream.read(_NAME_OFFSET + len(_MARKER))[_NAME_OFFSET:] == _MARKER.encode()
        try:
            packed = zipfile.ZipFile(stream)
            marked = marked or _MARKER in packed.namelist()
            archive = Archive(path, packed) if marked else None
        except (*_UNREADABLE, OSError):  # a wrong offset in the index gives an OSError
            archive = None
        if archive is None:
            fault = "is damaged or cut short" if marked else "is not a Rashomon backup"
            raise Refusal(f"{path} {fault}.")
        yield archive
