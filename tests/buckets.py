"""A real S3 server of a test's own: SeaweedFS, on loopback."""

import json
import signal
import socket
from contextlib import ExitStack

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files.storage import default_storage

from tests.services import _Service, program

KEY_ID, SECRET = "KEYIDOFTHETESTS", "secret/of+the/tests0123456789"
_PARTS = ("master", "volume", "filer", "s3")


def stored_files(folder=""):
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return set()
    below = [stored_files(f"{folder}{inner}/") for inner in folders]
    return {folder + name for name in files}.union(*below)


class Seaweed(_Service):
    """It has one bucket, `files`."""

    stop_signal = signal.SIGKILL  # asked nicely, it lingers for many seconds

    def __init__(self):
        super().__init__()
        self.program = program("weed")
        with ExitStack() as held:
            sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(8)]
            self.ports = [each.getsockname()[1] for each in sockets]
        self.port = self.ports[6]
        self.client = boto3.client(
            "s3",
            endpoint_url=f"http://127.0.0.1:{self.port}",
            aws_access_key_id=KEY_ID,
            aws_secret_access_key=SECRET,
            region_name="us-east-1",
            config=Config(retries={"total_max_attempts": 1}, read_timeout=20),
        )

    def env(self, folder):
        return {
            "RASHOMON_S3_URL": f"http://127.0.0.1:{self.port}/files/{folder}",
            "RASHOMON_S3_KEY": f"{KEY_ID}:{SECRET}",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def keys(self, folder):
        listed = self.client.list_objects_v2(Bucket="files", Prefix=f"{folder}/")
        return [each["Key"].removeprefix(f"{folder}/") for each in listed.get("Contents", [])]

    def answers(self):
        try:
            if not self.client.list_buckets().get("Buckets"):
                self.client.create_bucket(Bucket="files")
            return bool(self.client.put_object(Bucket="files", Key="ready", Body=b"x" * 4096))
        except (BotoCoreError, ClientError):
            return False

    def _prepare(self):
        identity = {
            "name": "tests",
            "credentials": [{"accessKey": KEY_ID, "secretKey": SECRET}],
            "actions": ["Admin", "Read", "Write", "List"],
        }
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))

    def _command(self):
        names = [f"-{part}.port{kind}" for part in _PARTS for kind in ("", ".grpc")]
        return [
            *(self.program, "server", "-dir=.", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"),
            *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.ip.bind=127.0.0.1"),
            *("-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=30"),
            *("-volume.minFreeSpace=0", "-master.raftHashicorp"),
            *("-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"),
            *(f"{name}={port}" for name, port in zip(names, self.ports, strict=True)),
        ]
