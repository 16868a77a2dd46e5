"""The files behind the paths that someone gave."""

import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from attribution.formats.problems import Problem, error, warning
from attribution.formats.text import clean_text

_JUNK = re.compile(
    r"__MACOSX|__pycache__|\$RECYCLE\.BIN|Thumbs\.db|desktop\.ini|\.DS_Store|\.Trashes|\.fseventsd"
    r"|\.Spotlight-V100|\.ipynb_checkpoints|\.git|\.git(keep|ignore|attributes)|\.hg|\.svn"
    r"|\._.*|~\$.*|\.~lock\..*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class InputFile:
    name: str
    """A POSIX path, as messages show it. Its last folder gives the split and the derived id."""
    open: Callable[[], BinaryIO]
    """Gives a seekable stream."""
    size: int
    named: bool = True
    """False for a file found in a folder, where an unrelated one is only a warning."""


def list_files(paths: Iterable[Path]) -> Iterator[InputFile | Problem]:
    """Every file at or under these paths, in natural order. Archives stay packed."""
    for path in paths:
        yield from _walk(path, _shown(path), named=True, ancestors=frozenset())


def is_junk(name: str) -> bool:
    """Whether an operating system or a tool left this file or folder behind."""
    return any(_JUNK.fullmatch(part) for part in name.split("/"))


def natural_order(name: str) -> tuple[list[tuple[int, str]], str]:
    """A sort key that puts 2.json before 10.json."""
    parts = re.split(r"([0-9]+)", name.casefold())
    numbers = [part.lstrip("0") for part in parts[1::2]]
    key = [(0, part) for part in parts]
    key[1::2] = [(len(number), number) for number in numbers]
    return key, name


def unreadable(name: str, failure: OSError) -> Problem:
    if isinstance(failure, FileNotFoundError):
        return error(name, "there is no such file or folder")
    return error(name, f"cannot be read: {(failure.strerror or str(failure)).lower()}")


def _shown(path: Path) -> Path:
    """The path as given, but with the holding folder's name even for `46.json` or `.`."""
    tidy = Path(os.path.normpath(path))
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where it may not look)
        return Path(path.resolve().name) if tidy.name in ("", "..") else tidy
    if tidy.parent.name in ("", "..") and os.path.exists(path):  # noqa: PTH110
        return Path(path.parent.resolve().name, tidy.name)
    return tidy


def _walk(
    path: Path, shown: Path, *, named: bool, ancestors: frozenset[Path]
) -> Iterator[InputFile | Problem]:
    name = clean_text(shown.as_posix())
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            yield from _walk_folder(path, shown, ancestors)
        elif stat.S_ISREG(status.st_mode):
            path.open("rb").close()
            yield InputFile(name, lambda: path.open("rb"), status.st_size, named)
        else:
            yield (error if named else warning)(name, "is not an ordinary file or folder")
    except OSError as failure:
        yield unreadable(name, failure)


def _walk_folder(
    path: Path, shown: Path, ancestors: frozenset[Path]
) -> Iterator[InputFile | Problem]:
    real = path.resolve()
    if real in ancestors:  # a link that leads back up the tree
        return
    for child in sorted(path.iterdir(), key=lambda child: natural_order(child.name)):
        if not is_junk(child.name):
            yield from _walk(child, shown / child.name, named=False, ancestors=ancestors | {real})
