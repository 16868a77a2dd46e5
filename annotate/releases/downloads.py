"""Files as responses, for the pages and the API alike."""

from typing import IO

from django.http import FileResponse, HttpResponse
from django.utils.http import content_disposition_header

from annotate.projects.models import Member
from annotate.releases import exports, files, writing
from annotate.releases.models import Release, ReleaseFile
from attribution.datasets import FORMATS


def of_export(member: Member, export_id: int) -> FileResponse:
    export = exports.own_export(member, export_id)
    name = writing.file_name(f"{member.project.slug}-gold", FORMATS[export.format])
    return _attachment(exports.download(export), name, export.format)


def of_release(file: ReleaseFile) -> FileResponse:
    return _attachment(files.open_file(file), files.name_of(file), file.format)


def of_checksums(release: Release) -> HttpResponse:
    response = HttpResponse(files.checksums(release), content_type="text/plain; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, "SHA256SUMS") or ""
    return response


def _attachment(stream: IO[bytes], name: str, format: str) -> FileResponse:
    media_type = FORMATS[format].media_type
    return FileResponse(stream, as_attachment=True, filename=name, content_type=media_type)
