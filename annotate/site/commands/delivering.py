"""Putting a command's output where it was asked for, whole or not at all."""

import os
import shutil
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from annotate.refusals import Refusal


def wants_folder(path: Path) -> bool:
    """For a format that is a folder, and can be asked for as a zip."""
    return path.suffix.lower() != ".zip" and not _is_stream(path)


def require_room(path: Path, *, folder: bool) -> None:
    if not folder and path.is_dir():
        raise Refusal(f"{path} is a folder, and this format is one file. Name the file.")
    if folder and path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise Refusal(f"{path} is in the way. Name a new or empty folder, or a .zip.")


def deliver_file(source: IO[bytes], path: Path) -> None:
    if str(path) in ("-", "/dev/stdout"):
        shutil.copyfileobj(source, sys.stdout.buffer)
    elif _is_stream(path):  # which must not be replaced
        with path.open("wb") as stream:
            shutil.copyfileobj(source, stream)
    else:
        with _draft(path) as draft, draft.open("wb") as stream:
            shutil.copyfileobj(source, stream)


def deliver_folder(archive: IO[bytes], path: Path) -> None:
    with _draft(path) as draft, zipfile.ZipFile(archive) as packed:
        packed.extractall(draft)


def _is_stream(path: Path) -> bool:
    device = path.exists() and not path.is_file() and not path.is_dir()
    return str(path) in ("-", "/dev/stdout") or device


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        if target.is_dir():  # it is empty, and may be someone's working folder
            for each in draft.iterdir():
                each.rename(target / each.name)
        else:
            draft.replace(target)
    except OSError as error:
        raise Refusal(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        elif draft.exists():
            draft.unlink()
