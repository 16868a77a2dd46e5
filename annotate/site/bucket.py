"""django-storages' S3 backend, made to read whole files and to fail in words that hold no key."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from typing import Any

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, SSLError
from django.core.files import File
from storages.backends.s3 import S3Storage
from storages.utils import clean_name
from urllib3.exceptions import HTTPError

from annotate.logs.filing import StorageFault

_CHUNK = 1 << 20


class BucketFault(StorageFault):
    def __init__(self, what: str, *, lasting: bool = False) -> None:
        super().__init__(f"The file storage (RASHOMON_S3_URL) {what}")
        self.lasting = lasting


class Bucket(S3Storage):  # type: ignore[misc]
    # So that `filing` keeps several requests under way, and none inside a transaction.
    remote = True

    def get_default_settings(self) -> dict[str, Any]:
        ours = {
            "scratch": None,
            "file_overwrite": False,
            # Whatever AWS_ variables other programs on the machine may have.
            "security_token": None,
            "session_profile": None,
            "transfer_config": TransferConfig(use_threads=False),  # one part in memory at a time
            "client_config": Config(
                s3={"addressing_style": "path"},
                signature_version="s3v4",
                defaults_mode="legacy",
                connect_timeout=5,
                read_timeout=20,
                retries={"mode": "standard", "total_max_attempts": 2},
                max_pool_connections=32,
                # Many compatible servers refuse the newer checksums.
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            ),
        }
        return {**super().get_default_settings(), **ours}

    @cached_property
    def connection(self) -> Any:
        """One for all threads, as `bucket` is: its client is safe to share, and slow to make."""
        return super().connection

    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        """A whole copy on disk, so that a reader can seek and never meets an outage halfway."""
        if mode != "rb":
            raise ValueError("A stored file can only be read, as bytes.")
        with ExitStack() as unless_whole, _plain_faults():
            copy = unless_whole.enter_context(tempfile.TemporaryFile(dir=self.scratch))
            stored = self.bucket.Object(self._normalize_name(clean_name(name))).get()
            with closing(stored["Body"]) as body:  # it raises if it is cut short
                shutil.copyfileobj(body, copy, _CHUNK)
            copy.seek(0)
            unless_whole.pop_all()
        return File(copy, name)

    def _save(self, name: str, content: "File[bytes]") -> Any:
        with _plain_faults():
            return super()._save(name, content)

    def delete(self, name: str) -> None:
        with _plain_faults():
            super().delete(name)

    def exists(self, name: str) -> Any:
        with _plain_faults():
            return super().exists(name)

    def listdir(self, name: str) -> Any:
        with _plain_faults():
            return super().listdir(name)

    def size(self, name: str) -> Any:
        with _plain_faults():
            return super().size(name)

    def url(self, name: str, *args: Any, **kwargs: Any) -> str:
        raise NotImplementedError("A signed address would get round the access checks.")


@contextmanager
def _plain_faults() -> Iterator[None]:
    """A server's own words may quote the key or a signature, so they go no further."""
    try:
        yield
    except ClientError as error:
        raise _answered(error.response) from None
    except SSLError:
        raise BucketFault(
            "has no certificate that this machine trusts. Check the address, or set AWS_CA_BUNDLE.",
            lasting=True,
        ) from None
    except (BotoCoreError, Boto3Error, HTTPError) as error:
        raise BucketFault(f"does not answer ({type(error).__name__}).") from None


def _answered(response: dict[str, Any]) -> Exception:
    code = response.get("Error", {}).get("Code")
    status = response.get("ResponseMetadata", {}).get("HTTPStatusCode", 500)
    if code == "NoSuchKey":
        return FileNotFoundError(2, "The bucket has no such file")
    if status >= 500 or status in (408, 429) or code == "RequestTimeout":
        return BucketFault(f"does not answer properly (HTTP {status}).")
    if code == "NoSuchBucket":
        return BucketFault("has no such bucket. Create it, or correct the name.", lasting=True)
    if status in (401, 403):
        return BucketFault(
            f"refused access (HTTP {status}). Check RASHOMON_S3_KEY, the bucket's name, this "
            "machine's clock, and that the key may list, read, write and delete.",
            lasting=True,
        )
    return BucketFault(
        f"refused the request (HTTP {status}). Check its address and region.", lasting=True
    )
