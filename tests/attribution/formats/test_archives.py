import gzip
import io
import random
import struct
import zipfile
import zlib

import pytest
import zstandard

from attribution.formats import Limits, read_logs
from tests.attribution.formats.samples import (
    as_bytes,
    file,
    lines,
    log_fields,
    read,
    tarred,
    workbook,
    zipped,
)

MEMBERS = {
    "study/day/1.json": log_fields(),
    "study/day/2.json": log_fields(),
    "study/README": "Notes",
    "study/.DS_Store": b"\0\0",
    "__MACOSX/study/day/._1.json": b"\0\5",
}
PACKERS = [zipped, tarred, lambda members: gzip.compress(tarred(members))]
each_packer = pytest.mark.parametrize("pack", PACKERS, ids=["zip", "tar", "tar.gz"])


def noisy_logs(count):
    noise = random.Random(0)
    return lines(*(log_fields(task=noise.randbytes(2000).hex()) for _ in range(count)))


@each_packer
def test_an_archive_is_recognised_by_content_and_reads_like_a_folder(pack):
    outcome = read(pack(MEMBERS), "upload")
    assert outcome.ids == ["day/1", "day/2"]
    assert outcome.errors == []
    [warning] = outcome.warnings
    assert warning.startswith("upload/study/README: skipped")


def test_files_at_the_top_of_an_archive_take_its_name_as_their_folder():
    assert read(gzip.compress(tarred({"./1.json": log_fields()})), "x/day.tar.gz").ids == ["day/1"]


def test_a_gzipped_file_keeps_its_id():
    assert read(gzip.compress(as_bytes(log_fields())), "day/1.json.gz").ids == ["day/1"]


def test_an_archive_inside_an_archive_is_read():
    assert read(tarred({"day.zip": zipped({"1.json": log_fields()})}), "all.tar").ids == ["day/1"]


def test_endless_nesting_is_refused():
    content = as_bytes(log_fields())
    for _ in range(20):
        content = gzip.compress(content)
    assert read(content).errors == ["runs/a.json: archives are nested more than 5 deep"]


@each_packer
def test_a_member_with_a_path_that_leaves_the_archive_writes_nothing(pack, tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    assert read(pack({"../1.json": log_fields()}), "day.zip").ids == ["day/1"]
    assert [path.name for path in tmp_path.rglob("*")] == ["inner"]


@each_packer
def test_an_archive_that_unpacks_to_too_much_is_refused_by_the_limit(pack):
    members = {f"{n}.json": log_fields(task="x" * 60_000) for n in range(4)}
    [error] = read(pack(members), limits=Limits(unpacked_bytes=100_000)).errors
    assert "100,000 bytes (RASHOMON_MAX_UNPACKED_BYTES)" in error


@each_packer
def test_an_archive_that_is_cut_short_is_an_error(pack):
    whole = pack({"a.jsonl": noisy_logs(50), "b.jsonl": noisy_logs(50)})
    outcome = read(whole[: len(whole) * 3 // 4], "day.bin", named=False)
    assert outcome.errors == ["day.bin: the archive is damaged or cut short"]


def test_a_tar_cut_between_two_members_is_an_error():
    outcome = read(tarred({"1.json": log_fields(), "2.json": log_fields()})[:1024], "day.tar")
    assert outcome.errors == ["day.tar: the archive is damaged or cut short"]


def test_a_damaged_zip_member_does_not_stop_the_others():
    content = bytearray(zipped({"1.json": log_fields(), "2.json": log_fields()}))
    content[60] ^= 0xFF
    outcome = read(bytes(content), "day.zip")
    assert outcome.ids == ["day/2"]
    assert outcome.errors == ["day.zip/1.json: the archive is damaged or cut short"]


def test_a_named_archive_with_no_log_is_an_error():
    assert read(zipped({"README": "Notes"}), "day.zip").errors == ["day.zip: holds no logs"]


def test_a_workbook_is_not_unpacked():
    outcome = read(workbook(Labels=[["log"]]), "labels.xlsx")
    assert outcome.warnings == []
    assert "office document" in outcome.errors[0]


@pytest.mark.parametrize("pack", [*PACKERS, lambda members: members["a.jsonl"]])
def test_progress_moves_inside_one_large_file(pack):
    fractions = []
    list(read_logs([file(pack({"a.jsonl": noisy_logs(500)}))], progress=fractions.append))
    assert fractions == sorted(fractions)
    assert fractions[0] < 0.3
    assert len(fractions) > 8
    assert fractions[-1] == 1


def test_an_exception_from_the_progress_callback_stops_the_reading():
    def stop(fraction):
        raise OSError("stopped")

    with pytest.raises(OSError, match="stopped"):
        list(read_logs([file(zipped({"a.jsonl": noisy_logs(100)}))], progress=stop))


def zipped_with_zstandard(name, content, checksum):
    """Stored, and then relabelled in the two headers, since zipfile cannot write the method."""
    packed = b"".join(zstandard.compress(part) for part in (content[:9], content[9:]))
    with zipfile.ZipFile(holder := io.BytesIO(), "w") as archive:
        archive.writestr(name, packed)
    data = bytearray(holder.getvalue())
    for at in (8, data.rindex(b"PK\x01\x02") + 10):
        struct.pack_into("<H", data, at, 93)
        struct.pack_into("<III", data, at + 6, checksum, len(packed), len(content))
    return bytes(data)


def test_a_member_packed_with_zstandard_is_read_and_its_checksum_checked():
    content = as_bytes(log_fields(task="x" * 200_000))
    sound, damaged = (
        read(zipped_with_zstandard("a/1.json", content, zlib.crc32(content) ^ flip), "a.zip")
        for flip in (0, 1)
    )
    assert (sound.ids, sound.errors) == (["a/1"], [])
    assert (damaged.ids, damaged.errors) == (
        [],
        ["a.zip/a/1.json: the archive is damaged or cut short"],
    )
