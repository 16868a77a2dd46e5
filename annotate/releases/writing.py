"""Writing gold in a format, into a scratch folder, so that nobody ever sees it half written."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from django.conf import settings

from annotate.logs.collecting import only_new_garbage
from annotate.refusals import Conflict, Invalid
from attribution.about import About
from attribution.datasets import FORMATS, DatasetFormat, MissingExtra, Written, write_zip
from attribution.labels import GoldLog


@dataclass(frozen=True)
class Output:
    path: Path
    """A file or a folder."""
    written: Written

    def as_file(self) -> Path:
        if self.path.is_file():
            return self.path
        archive = self.path.with_suffix(".zip")
        if not archive.exists():
            write_zip(self.path, archive)
        return archive


def format_named(name: str) -> DatasetFormat:
    if name not in FORMATS:
        raise Invalid("format", f"The formats are: {', '.join(FORMATS)}.")
    return FORMATS[name]


def why_unavailable(format: DatasetFormat) -> str | None:
    try:
        format.require()
    except MissingExtra as missing:
        return str(missing)
    return None


def available(name: str) -> DatasetFormat:
    format = format_named(name)
    if cause := why_unavailable(format):
        raise Conflict(cause, code="missing_extra")
    return format


@contextmanager
def output(format: DatasetFormat, gold: Iterable[GoldLog], about: About) -> Iterator[Output]:
    # Under the home folder, since the system's own scratch space is often memory.
    with tempfile.TemporaryDirectory(prefix="writing-", dir=settings.HOME) as folder:
        path = Path(folder) / f"gold{format.suffix}"
        with only_new_garbage():
            written = format.write(gold, about, path)
        yield Output(path, written)


def require_content(format: str, written: Written) -> None:
    if not written.logs:
        causes = "; ".join(f"{why} ({logs:,})" for why, logs in written.left_out.items())
        raise Conflict(
            f"As {format}, this gold would hold no log. "
            + (f"Left out: {causes}." if causes else "Its logs lost their labels just now."),
            code="empty",
        )


def file_name(stem: str, format: DatasetFormat) -> str:
    return f"{stem}{format.suffix or f'-{format.name}.zip'}"


def sha256_of(stream: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while chunk := stream.read(1 << 20):
        digest.update(chunk)
    return digest.hexdigest()
