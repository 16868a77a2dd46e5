"""Loads whole files for a notebook: everything, or one error that says where and why."""

import hashlib
import os
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar, cast

from attribution.checksums import CHECKSUMS, read_checksums
from attribution.formats import (
    InputFile,
    Problem,
    list_files,
    read_gold,
    read_logs,
    read_predictions,
    without_duplicates,
)
from attribution.formats.files import is_junk
from attribution.formats.gold_labels import annotations_of
from attribution.formats.limits import Limits
from attribution.formats.problems import Refusal, quoted
from attribution.labels import GoldLog, Prediction
from attribution.logs import Log

Item = TypeVar("Item")

_DATA = re.compile(r"(data/)?[^/]+\.jsonl(\.gz)?")


class LoadError(ValueError):
    """A file cannot be used. The message names the file, the place and the cause."""


def load_release(path: str | os.PathLike[str]) -> list[GoldLog]:
    """The logs of a gold .jsonl file, or of a `huggingface` folder or its zip.

    A SHA256SUMS file beside it or inside it is checked first.
    """
    logs: dict[str, GoldLog] = {}
    with _data_files(Path(path)) as files:
        for file in files:
            for log in _accepted(read_gold([file], limits=Limits.from_environment())):
                place = f"{file.name}: log {quoted(log.id)}"
                if not isinstance(log, GoldLog):
                    raise LoadError(f'{place}: has no "gold", so this is not a release')
                if log.id in logs:
                    raise LoadError(f"{place}: is there twice")
                try:
                    annotations_of(log)
                except Refusal as refusal:
                    raise LoadError(f"{place}: {refusal.cause}") from None
                logs[log.id] = log
    return list(logs.values())


def load_logs(path: str | os.PathLike[str]) -> list[Log]:
    """The logs of a file, folder or archive, in any format that can be imported."""
    files = list(_accepted(list_files([Path(path)])))
    return list(_accepted(without_duplicates(read_logs(files, limits=Limits.from_environment()))))


def load_gold(path: str | os.PathLike[str]) -> list[Log]:
    """An export, or logs that carry references, as `rashomon score` reads them."""
    files = list(_accepted(list_files([Path(path)])))
    return list(_accepted(read_gold(files, limits=Limits.from_environment())))


def load_predictions(path: str | os.PathLike[str]) -> list[Prediction]:
    """One run's samples. A line that cannot be read is skipped with a Python warning."""
    file = _file(Path(path))
    return list(_accepted(read_predictions(file, limits=Limits.from_environment())))


def _accepted(items: Iterable[Item | Problem]) -> Iterator[Item]:
    for item in items:
        if not isinstance(item, Problem):
            yield item
        elif item.severity == "error":
            raise LoadError(str(item))
        else:
            warnings.warn(str(item), stacklevel=3)


def _file(path: Path) -> InputFile:
    if path.is_dir():
        raise LoadError(f"{path}: is a folder; name one file")
    [file] = _accepted(list_files([path]))
    return file


@contextmanager
def _data_files(path: Path) -> Iterator[list[InputFile]]:
    if path.is_dir():
        found = [*path.glob("*"), *path.glob("data/*")]
        names = {each.relative_to(path).as_posix(): each for each in found if each.is_file()}
        yield _checked(str(path), {name: _file(each) for name, each in names.items()})
        return
    file = _file(path)
    if (beside := path.with_name(CHECKSUMS)).is_file():
        _check_beside(file, path.name, _file(beside))
    if not zipfile.is_zipfile(path):
        yield [file]
        return
    try:
        with zipfile.ZipFile(path) as archive:
            yield _checked(file.name, _members(archive, file.name))
    except (zipfile.BadZipFile, zlib.error, EOFError) as failure:
        raise LoadError(f"{file.name}: the archive is damaged or cut short") from failure


def _members(archive: zipfile.ZipFile, shown: str) -> dict[str, InputFile]:
    """By their names below the one folder, if any, that was packed around them."""

    def open_member(member: zipfile.ZipInfo) -> BinaryIO:
        try:
            return cast(BinaryIO, archive.open(member))
        except RuntimeError as failure:  # a password, or an unknown compression
            raise LoadError(f"{shown}: {member.filename} cannot be unpacked") from failure

    members = [m for m in archive.infolist() if not m.is_dir() and not is_junk(m.filename)]
    tops = {member.filename.partition("/")[0] for member in members}
    top = f"{tops.pop()}/" if len(tops) == 1 else ""
    return {
        member.filename.removeprefix(top): InputFile(
            f"{shown}/{member.filename}", partial(open_member, member), member.file_size
        )
        for member in members
    }


def _checked(holder: str, files: dict[str, InputFile]) -> list[InputFile]:
    names = sorted(name for name in files if _DATA.fullmatch(name) and not is_junk(name))
    digests = _digests(files[CHECKSUMS]) if CHECKSUMS in files else {}
    # Other files, such as predictions, may have been saved beside a release.
    names = [name for name in names if name.startswith("data/") or name in digests] or names
    if CHECKSUMS in files:
        for name in digests:
            if _DATA.fullmatch(name) and name not in files:
                raise LoadError(f"{holder}: {name} is in {CHECKSUMS}, but is missing")
        for name in names:
            if name not in digests:
                raise LoadError(f"{files[name].name}: is not in {CHECKSUMS}")
            _require_digest(files[name], digests[name])
    if not names:
        raise LoadError(f"{holder}: holds no .jsonl file; export as jsonl or huggingface")
    return [files[name] for name in names]


def _check_beside(file: InputFile, name: str, checksums: InputFile) -> None:
    digests = _digests(checksums)
    if name in digests:
        _require_digest(file, digests[name])
    elif _digest(file) not in digests.values():  # or else it was only renamed
        warnings.warn(f"{file.name}: not checked: it is not in {checksums.name}", stacklevel=5)


def _digests(file: InputFile) -> dict[str, str]:
    with file.open() as stream:
        content = stream.read()
    try:
        return read_checksums(content)
    except ValueError as failure:
        raise LoadError(f"{file.name}: {failure}") from None


def _require_digest(file: InputFile, expected: str) -> None:
    if _digest(file) != expected:
        raise LoadError(
            f"{file.name}: does not match its checksum in {CHECKSUMS}: it was changed or cut short"
        )


def _digest(file: InputFile) -> str:
    digest = hashlib.sha256()
    with file.open() as stream:
        while chunk := stream.read(2**20):
            digest.update(chunk)
    return digest.hexdigest()
