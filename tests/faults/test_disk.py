"""The disk fills during an export, while people save and submit."""

import resource
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.faults.audit import audit
from tests.faults.studies import Study


@contextmanager
def small_disk(site, room):
    """An empty tmpfs lies over the home folder. Nothing that is in there is needed meanwhile."""
    mount = ["mount", "-t", "tmpfs", "-o", f"size={room}", "tmpfs", site.home]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("No tmpfs can be mounted here, so only the write limit stands for a full disk")
    try:
        yield "No space left on device"
        assert [path for path in site.home.rglob("*") if path.is_file()] == []
    finally:
        subprocess.run(["umount", "--lazy", site.home], check=True)


@contextmanager
def write_limit(site, room):
    if not hasattr(resource, "prlimit"):
        pytest.skip("Only Linux can set a limit on a running process")
    worker = site.processes["worker"].pid
    before = resource.prlimit(worker, resource.RLIMIT_FSIZE)
    resource.prlimit(worker, resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield "File too large"
    finally:
        resource.prlimit(worker, resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    ("fault", "shares"),
    # With room for the export but not for two, it fails as it is copied into the store.
    [(small_disk, (0.5, 1.5)), (write_limit, (0.5,))],
    ids=["tmpfs", "write limit"],
)
def test_the_disk_fills_during_an_export(crowd, fault, shares):
    site, study = crowd.site, Study(crowd.site, logs=40).with_logs().with_labels()
    first = study.start_export()
    study.ended(first, "releases.export")
    whole = study.call("GET", f"{first}file/").content

    for share in shares:
        with fault(site, int(len(whole) * share)) as cause:
            export = study.start_export()
            job = study.ended(export, "releases.export")["job"]
            assert (job["state"], cause in job["error"]) == ("failed", True), job
            crowd.goes_on()

    site.admin.post(f"jobs/{site.jobs('failed')[-1]}/retry/").raise_for_status()
    study.ended(export, "releases.export")
    assert study.call("GET", f"{export}file/").content == whole
    audit(crowd, failed_jobs=["releases.export"] * (len(shares) - 1))
