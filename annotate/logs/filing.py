"""Every file that passes between processes goes through here, to a folder or to a bucket.

A file gets a name that no other has had, and a row names it only once it is whole.
"""

import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, BinaryIO, Literal, TypeVar, cast, get_args

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection

from annotate import durable
from annotate.jobs.leases import require_held
from annotate.jobs.running import TryLater
from annotate.jobs.services import enqueue
from annotate.projects.models import Project
from annotate.refusals import Conflict, Refusal

Area = Literal["imports", "exports", "releases"]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_REQUESTS_AT_ONCE = 8


class StorageFault(TryLater, Refusal):
    """A job tries again, and a person is told. No OSError, which a reader blames on the file."""

    status = 503
    code = "storage_unavailable"


class Missing(Conflict):
    code = "file_missing"

    def __init__(self) -> None:
        super().__init__(
            "A stored file is missing. Check that every machine has the same RASHOMON_S3_URL, or "
            "shares one RASHOMON_HOME. If so, `rashomon backup` names what is missing."
        )


def new_name(project: Project, area: Area) -> str:
    return f"{_folder(project, area)}/{uuid.uuid4().hex}"


def put(name: str, stream: IO[bytes], *, synced: bool = True) -> str:
    """The name under which it is stored. If that fails, no part of it stays."""
    try:
        name = default_storage.save(name, File(stream))
        if synced:
            sync(name)
        return name
    except OSError:  # a bucket shows no object until it is whole
        with suppress(OSError, StorageFault):
            default_storage.delete(name)
        raise


def sync(name: str) -> None:
    """The file, and each folder that may have been made for it."""
    if not remote():
        path = Path(default_storage.path(name))
        for each in (path, *path.parents[: name.count("/") + 2]):
            durable.sync(each)


def require(name: str) -> None:
    if not default_storage.exists(name):
        raise Missing


def read(name: str) -> BinaryIO:
    """A seekable stream."""
    try:
        return cast(BinaryIO, default_storage.open(name).file)
    except FileNotFoundError:
        raise Missing from None
    except OSError as error:
        raise StorageFault(f"A stored file could not be read: {error.strerror}.") from error


def discard(names: Iterable[str]) -> None:
    """What cannot go now, a job deletes: the rows that named these files may be gone already."""
    if not (paths := [name for name in names if name]):
        return
    if not (remote() and connection.in_atomic_block):
        with suppress(StorageFault):
            delete(paths)
            return
    enqueue("operations.discard_files", paths=paths)


def delete(names: Sequence[str]) -> None:
    require_held()  # a job that was given up for dead would take its successor's files
    for_each(default_storage.delete, names)


def erase(project: Project) -> None:
    """All of its files, also those of an upload or a job that died before a row named them."""
    for area in get_args(Area):
        _empty(_folder(project, area))


def for_each(call: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
    """A bucket takes a round trip for each file, so several go at once. A fault ends them all."""
    if not remote() or len(items) < 2:
        return list(map(call, items))
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
        return [outcome for batch in _batches(items) for outcome in pool.map(call, batch)]


def _batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    for start in range(0, len(items), 256):
        yield items[start : start + 256]


def _empty(folder: str) -> None:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    delete([f"{folder}/{name}" for name in files])
    for inner in folders:
        _empty(f"{folder}/{inner}")
    default_storage.delete(folder)


def _folder(project: Project, area: Area) -> str:
    """With its date, since another installation on the same bucket has the same row numbers."""
    return f"{area}/{project.pk}-{int(project.created_at.timestamp())}"


def remote() -> bool:
    return getattr(default_storage, "remote", False)
