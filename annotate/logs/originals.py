"""Keeping the files that people bring, where every worker can read them."""

import uuid
from collections.abc import Iterable, Sequence
from functools import partial
from typing import BinaryIO, TypedDict, cast

from django.core.files import File
from django.core.files.storage import default_storage

from attribution.formats import InputFile, clean_text


class Original(TypedDict):
    name: str
    size: int
    named: bool
    path: str


def keep(files: Sequence[InputFile]) -> list[Original]:
    folder = f"imports/{uuid.uuid4().hex}"
    return [_keep(file, f"{folder}/{number}") for number, file in enumerate(files)]


def reopen(kept: Iterable[Original]) -> list[InputFile]:
    return [
        InputFile(file["name"], partial(_open, file["path"]), file["size"], named=file["named"])
        for file in kept
    ]


def discard(kept: Iterable[Original]) -> None:
    for file in kept:
        default_storage.delete(file["path"])


def _keep(file: InputFile, path: str) -> Original:
    with file.open() as stream:
        path = default_storage.save(path, File(stream))
    size = default_storage.size(path)
    return Original(name=clean_text(file.name), size=size, named=file.named, path=path)


def _open(path: str) -> BinaryIO:
    return cast(BinaryIO, default_storage.open(path).file)
