"""The folder that training writes. It appears whole or not at all, and is checked when read."""

import errno
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson
from pydantic import ValidationError

from attribution.values import Value

MANIFEST = "manifest.json"
VERSION = 1
_LARGEST_MANIFEST = 2**20


class Manifest(Value):
    version: int
    method: str
    files: dict[str, str]
    """The SHA-256 of every other file, by its path in the folder."""

    @property
    def digest(self) -> str:
        """Changes with any file, and not with where the folder is."""
        content = orjson.dumps(self.model_dump(), option=orjson.OPT_SORT_KEYS)
        return hashlib.sha256(content).hexdigest()


@contextmanager
def writing(output: Path, method: str) -> Iterator[Path]:
    """An empty folder to fill, which gets its manifest and becomes `output` if all goes well.

    Only an empty folder or this method's earlier weights are replaced. Enter it before
    training, so that a ValueError about the place comes before the work.
    """
    try:
        target = output.resolve()
        _require_room(target, output, method)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".weights-{secrets.token_hex(6)}")
        draft.mkdir()
    except (OSError, RuntimeError) as failure:  # the latter for a loop of links
        raise _unwritable(output, failure) from None
    filled = False
    try:
        yield draft
        filled = True
        files = {name: _sha256(draft / name) for name in _names(draft)}
        manifest = Manifest(version=VERSION, method=method, files=files)
        (draft / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
        _require_room(target, output, method)
        _replace(target, draft)
    except OSError as failure:
        if filled or failure.errno in (errno.ENOSPC, errno.EDQUOT):
            raise _unwritable(output, failure) from None
        raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def read_manifest(folder: Path, method: str) -> Manifest:
    """Checks every file that it lists. ValueError names the file and the cause."""
    try:
        manifest = _manifest(folder)
        if manifest.method != method:
            raise ValueError(f"{folder}: holds weights for {manifest.method!r}, not for {method}.")
        present = set(_names(folder))
        for name, digest in manifest.files.items():
            if name not in present or not (folder / name).is_file():
                raise ValueError(f"{folder}: {name!r} is in {MANIFEST}, but is missing.")
            if _sha256(folder / name) != digest:
                raise ValueError(f"{folder / name}: was changed or cut short since training.")
    except OSError as failure:
        raise ValueError(f"{failure.filename or folder}: {failure.strerror}.") from None
    return manifest


def _manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        cause = f"has no {MANIFEST}" if folder.is_dir() else "is not a folder"
        raise ValueError(f"{folder}: {cause}. Name a folder that `rashomon train` wrote.")
    try:
        with path.open("rb") as stream:
            manifest = Manifest.model_validate_json(stream.read(_LARGEST_MANIFEST))
    except ValidationError:
        raise ValueError(f"{path}: is damaged, or is not a manifest of weights.") from None
    if manifest.version != VERSION:
        raise ValueError(f"{path}: is of version {manifest.version}, not {VERSION}. Train again.")
    return manifest


def _require_room(target: Path, shown: Path, method: str) -> None:
    if not target.exists():
        return
    if not target.is_dir():
        raise ValueError(f"{shown}: is a file. Name a new or empty folder.")
    if os.path.ismount(target) or target == Path.cwd():
        raise ValueError(f"{shown}: cannot be replaced as a whole. Name a new folder inside it.")
    if not any(target.iterdir()):
        return
    try:
        earlier = _manifest(target)
    except ValueError:
        earlier = None
    if not earlier or earlier.method != method or set(_names(target)) - set(earlier.files):
        raise ValueError(
            f"{shown}: holds something other than weights for {method}, so it is left alone. "
            "Name a new or empty folder."
        )


def _replace(target: Path, draft: Path) -> None:
    if not target.exists():
        draft.rename(target)
        return
    earlier = target.rename(draft.with_name(f"{draft.name}-earlier"))
    try:
        draft.rename(target)
    except BaseException:
        earlier.rename(target)
        raise
    shutil.rmtree(earlier, ignore_errors=True)


def _names(folder: Path) -> list[str]:
    found = (each for each in folder.rglob("*") if each.is_symlink() or not each.is_dir())
    return sorted({each.relative_to(folder).as_posix() for each in found} - {MANIFEST})


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _unwritable(output: Path, failure: Exception) -> ValueError:
    return ValueError(f"{output}: cannot be written: {getattr(failure, 'strerror', 0) or failure}.")
