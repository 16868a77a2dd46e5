"""Where files are kept: under the home folder, or in a bucket that every machine shares."""

import logging
import re
import uuid
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotate.site import environment

_PLACE = re.compile(r"/(\w[\w.-]{2,62})((?:/\w[\w.-]*)*)/?", re.ASCII)
_AMAZON = re.compile(r"s3\.([a-z]+(?:-[a-z]+)+-\d)\.amazonaws\.com")
_FORM = "Write it as https://HOST/BUCKET, or https://HOST/BUCKET/FOLDER?region=REGION."

logger = logging.getLogger(__name__)


def storages(home: Path) -> dict[str, dict[str, Any]]:
    """Django's STORAGES. No message repeats a value, since a key may be in the wrong place."""
    url = environment.url("RASHOMON_S3_URL", "https", "http")
    key = environment.text("RASHOMON_S3_KEY")
    files: dict[str, Any] = {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    if key and not url:
        raise ImproperlyConfigured("RASHOMON_S3_KEY also needs RASHOMON_S3_URL.")
    if url:
        options = _place(url) | _keys(key) | {"scratch": home}
        files = {"BACKEND": "annotate.site.bucket.Bucket", "OPTIONS": options}
        if not all(map(find_spec, ("storages", "boto3"))):
            raise ImproperlyConfigured(
                "S3 storage needs the s3 extra. In Rashomon's source folder, run: "
                "pip install '.[s3]'"
            )
    static = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
    return {"default": files, "staticfiles": static}


def check_bucket() -> None:
    """A wrong setting stops the start. An outage does not, since labelling needs no files."""
    if "OPTIONS" not in settings.STORAGES["default"]:
        return
    from annotate.site.bucket import BucketFault

    try:
        probe = default_storage.save(f"checks/{uuid.uuid4().hex}", ContentFile(b"probe"))
        try:
            default_storage.open(probe).close()
            default_storage.listdir("checks")
        finally:
            default_storage.delete(probe)
    except BucketFault as fault:
        if fault.lasting:
            raise ImproperlyConfigured(fault.message) from None
        logger.warning("%s Until it does, imports and downloads will fail.", fault.message)


def _place(url: str) -> dict[str, Any]:
    parts = urlsplit(url)
    if "@" in url:
        raise ImproperlyConfigured("RASHOMON_S3_URL takes no key. Put that in RASHOMON_S3_KEY.")
    place, options = _PLACE.fullmatch(parts.path), dict(parse_qsl(parts.query, True))
    amazon = _AMAZON.fullmatch(parts.hostname or "")
    region = options.pop("region", amazon[1] if amazon else "us-east-1")
    if not re.fullmatch(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?|[0-9a-f:]+", parts.hostname or ""):
        raise ImproperlyConfigured(f"RASHOMON_S3_URL must name a host, with no _ in it. {_FORM}")
    if not place:
        raise ImproperlyConfigured(f"RASHOMON_S3_URL must name a bucket. {_FORM}")
    if options or parts.fragment or not re.fullmatch("[A-Za-z0-9]+(-[A-Za-z0-9]+)*", region):
        raise ImproperlyConfigured(f"RASHOMON_S3_URL takes one option, a region. {_FORM}")
    return {
        "endpoint_url": f"{parts.scheme}://{parts.netloc}",
        "bucket_name": place[1],
        "location": place[2].strip("/"),
        "region_name": region,
    }


def _keys(key: str) -> dict[str, Any]:
    if not (pair := re.fullmatch("([!-9;-~]+):([!-~]+)", key)):
        raise ImproperlyConfigured(
            "RASHOMON_S3_URL also needs RASHOMON_S3_KEY, as ACCESS_KEY_ID:SECRET_ACCESS_KEY."
        )
    return {"access_key": pair[1], "secret_key": pair[2]}
