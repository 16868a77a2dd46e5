"""Keeping the files that people bring, where every worker can read them."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TypedDict

from annotate.logs import filing
from annotate.projects.models import Project
from attribution.formats import InputFile, clean_text


class Original(TypedDict):
    name: str
    size: int
    named: bool
    path: str


def keep(project: Project, files: Sequence[InputFile]) -> list[Original]:
    """All of them, or none."""
    folder = filing.new_name(project, "imports")
    stored: list[str] = []

    def keep_one(number: int) -> Original:
        file = files[number]
        with file.open() as stream:
            size = stream.seek(0, 2)
            stream.seek(0)
            # There can be thousands, and whoever brought them still has them.
            stored.append(path := filing.put(f"{folder}/{number}", stream, synced=False))
        return Original(name=clean_text(file.name), size=size, named=file.named, path=path)

    try:
        return filing.for_each(keep_one, range(len(files)))
    except BaseException:
        filing.discard(stored)
        raise


def reopen(kept: Iterable[Original]) -> list[InputFile]:
    return [
        InputFile(file["name"], partial(filing.read, file["path"]), file["size"], file["named"])
        for file in kept
    ]


def discard(kept: Iterable[Original]) -> None:
    filing.discard(file["path"] for file in kept)
