"""Receives thousands of files in one request without holding them open or in memory."""

import tempfile
from functools import partial
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler

from annotate.refusals import Invalid, TooLarge
from attribution.formats import InputFile, clean_text


class _Received(UploadedFile):  # type: ignore[type-arg]
    def __init__(self, path: Path, name: str | None, size: int) -> None:
        super().__init__(None, name, size=size)
        self.path = path

    def close(self) -> None:
        self.path.unlink(missing_ok=True)


class FolderUploadHandler(FileUploadHandler):
    """Django's own handlers keep each file open, and a process may open only about a thousand."""

    _stream: IO[bytes] | None = None

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self._stream = tempfile.NamedTemporaryFile(prefix="rashomon-", delete=False)  # noqa: SIM115

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        assert self._stream
        self._stream.write(raw_data)

    def file_complete(self, file_size: int) -> _Received:
        assert self._stream
        stream, self._stream = self._stream, None
        stream.close()
        return _Received(Path(stream.name), self.file_name, file_size)

    def upload_interrupted(self) -> None:
        if self._stream:
            self.file_complete(0).close()


def input_files(uploads: list[Any], paths: list[str]) -> list[InputFile]:
    """Browsers send no folder with a file, so `paths` may give one for each, in the same order."""
    if not uploads:
        raise Invalid("files", "Choose at least one file.")
    if paths and len(paths) != len(uploads):
        raise Invalid("paths", f"There are {len(uploads)} files but {len(paths)} paths.")
    if (size := sum(upload.size for upload in uploads)) > settings.MAX_UPLOAD_BYTES:
        raise TooLarge(
            f"The upload has {size:,} bytes, over the limit of {settings.MAX_UPLOAD_BYTES:,} "
            "(RASHOMON_MAX_UPLOAD_BYTES). Send it in parts."
        )
    names = [clean_text(name).strip("/") for name in paths or [each.name for each in uploads]]
    return [
        InputFile(name, partial(upload.path.open, "rb"), upload.size, named="/" not in name)
        for name, upload in zip(names, uploads, strict=True)
    ]
