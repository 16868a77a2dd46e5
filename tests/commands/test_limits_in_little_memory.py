"""Each limit refuses its input in a process that could not hold that input."""

import gzip
import os
import resource
import subprocess
import sys
import tarfile
import zipfile

import pytest

from tests.installation import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")

CAP = 640 * 2**20
MEGABYTE = 2**20
LOG = b'{"task": "t", "steps": [{"agent": "A", "content": "c"}]}'


def convert(folder, path, **env):
    return subprocess.run(
        [sys.executable, ROOT / "manage.py", "convert", path],
        cwd=folder,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1", **env},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)),
        capture_output=True,
        text=True,
    )


def packed(path, start, middle, times, end=b""):
    """gzip files may be joined, which makes a huge one cheap to write."""
    path.write_bytes(gzip.compress(start) + gzip.compress(middle) * times + gzip.compress(end))


@pytest.mark.parametrize(
    ("start", "middle", "times", "end", "limit"),
    [
        (b'{"task": "', b"x" * MEGABYTE, 2000, b'"}', "LOG_BYTES"),
        (b'{\n"task": "t",\n"steps": [', b"{}," * 300_000, 2000, b"{}]}", "STEPS"),
        (
            b'{"task": "t", "steps": [',
            b'{"agent":"A","content":""},' * 40_000,
            55,
            b"{}]}",
            "STEPS",
        ),
        (b'{"task": "t", "steps": ', b"[" * MEGABYTE, 60, b"", "JSON_DEPTH"),
    ],
    ids=["one text", "endless steps", "two million steps", "nesting"],
)
def test_a_limit_is_named(tmp_path, start, middle, times, end, limit):
    packed(tmp_path / "log.json.gz", start, middle, times, end)
    done = convert(tmp_path, "log.json.gz")
    assert (done.returncode, done.stdout) == (1, "")
    assert f"(RASHOMON_MAX_{limit})" in done.stderr


def test_an_archive_that_unpacks_to_too_much_is_refused(tmp_path):
    packed(tmp_path / "logs.jsonl.gz", b"", LOG + b" " * MEGABYTE + b"\n", 2000)
    done = convert(tmp_path, "logs.jsonl.gz", RASHOMON_MAX_UNPACKED_BYTES=str(20 * MEGABYTE))
    assert (done.returncode, "(RASHOMON_MAX_UNPACKED_BYTES)" in done.stderr) == (1, True)


def test_an_archive_writes_nothing_whatever_its_members_are_called(tmp_path):
    (inside := tmp_path / "inside").mkdir()
    (inside / "log.json").write_bytes(LOG)
    names = ["../out.json", str(tmp_path / "absolute.json")]
    with (
        zipfile.ZipFile(inside / "a.zip", "w") as one,
        tarfile.open(inside / "b.tar", "w") as other,
    ):
        for name in names:
            one.writestr(name, LOG)
            other.add(inside / "log.json", name)
    before = sorted(tmp_path.rglob("*"))
    assert convert(inside, ".").returncode == 0
    assert sorted(tmp_path.rglob("*")) == before
