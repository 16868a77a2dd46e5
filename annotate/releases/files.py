"""A release's files. The JSON Lines is the release itself, and the others are made from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import orjson
from django.db import IntegrityError
from django.db.models import QuerySet

from annotate.jobs.running import Progress
from annotate.logs import filing
from annotate.logs.models import Log
from annotate.refusals import Conflict
from annotate.releases import writing
from annotate.releases.models import Release, ReleaseFile
from attribution.about import About
from attribution.datasets import FORMATS, Written
from attribution.labels import GoldLog


def logs_of(release: Release) -> QuerySet[Log]:
    return Log.objects.filter(pk__in=release.entries.values("log"))


def store(release: Release, format: str, output: writing.Output) -> None:
    row = ReleaseFile(release=release, format=format, written=output.written.model_dump())
    if output.written.logs:
        file = output.as_file()
        row.size = file.stat().st_size
        with file.open("rb") as stream:
            row.sha256 = writing.sha256_of(stream)
            stream.seek(0)
            row.path = filing.put(filing.new_name(release.project, "releases"), stream)
    try:
        row.save()
    except IntegrityError:  # a worker that was given up for dead wrote it too, and the first stands
        filing.discard([row.path])
        raise


def missing_formats(release: Release) -> list[str]:
    """Such as one whose extra was not installed when the release was frozen."""
    written = {file.format for file in release.files.all()}
    return [name for name in FORMATS if name not in written]


def write_missing(release: Release, progress: Progress) -> None:
    formats = [FORMATS[name] for name in missing_formats(release)]
    formats = [format for format in formats if not writing.why_unavailable(format)]
    about, logs = About.model_validate(release.about), release.entries.count()

    def gold(stream: IO[bytes], done: int) -> Iterator[GoldLog]:
        stream.seek(0)
        for number, line in enumerate(stream):
            progress((done + number / logs) / len(formats))
            yield GoldLog.model_validate_json(line)

    with _sound_copy(release) as stream:
        for done, format in enumerate(formats):
            with writing.output(format, gold(stream, done), about) as output:
                store(release, format.name, output)


def each_log(release: Release, logs: QuerySet[Log], progress: Progress) -> Iterator[GoldLog]:
    """Those of these logs that the release holds, as they were frozen."""
    wanted, total = set(logs.values_list("name", flat=True)), release.entries.count()
    with _sound_copy(release) as stream:
        for number, line in enumerate(stream):
            if not wanted:
                return
            progress(number / total)
            fields = orjson.loads(line)
            if fields["id"] in wanted:
                wanted.remove(fields["id"])
                yield GoldLog.model_validate(fields)


@contextmanager
def _sound_copy(release: Release) -> Iterator[IO[bytes]]:
    frozen = release.files.get(format="jsonl")
    with open_file(frozen) as stream:
        if writing.sha256_of(stream) != frozen.sha256:
            raise Conflict(
                f"The stored copy of {release.name} is damaged. Restore it from a backup."
            )
        stream.seek(0)
        yield stream


def file_of(release: Release, format: str) -> ReleaseFile:
    require_frozen(release)
    file = release.files.filter(format=writing.format_named(format).name).first()
    if file is None:
        writing.available(format)
        raise Conflict(f"{release.name} has not been written as {format} yet.", code="not_ready")
    writing.require_content(format, Written.model_validate(file.written))
    return file


def require_frozen(release: Release) -> None:
    if release.frozen_at is None:
        raise Conflict(f"The release {release.name} is not frozen yet.", code="not_ready")


def open_file(file: ReleaseFile) -> IO[bytes]:
    return filing.read(file.path)


def name_of(file: ReleaseFile) -> str:
    stem = f"{file.release.project.slug}-{file.release.name}"
    return writing.file_name(stem, FORMATS[file.format])


def checksums(release: Release) -> str:
    """As `sha256sum --check` reads them."""
    require_frozen(release)
    return "".join(f"{file.sha256}  {name_of(file)}\n" for file in release.files.all() if file.path)


def discard(release: Release) -> None:
    """Only for a release that never froze, or a project that is deleted."""
    filing.discard(release.files.values_list("path", flat=True))
    release.files.all().delete()
