"""SHA256SUMS, as `sha256sum` writes and checks it."""

import re
from collections.abc import Mapping

CHECKSUMS = "SHA256SUMS"

_LINE = re.compile(r"(?P<digest>[0-9a-fA-F]{64}) [ *]?(?:\./)?(?P<name>.+)")


def checksum_lines(digests: Mapping[str, str]) -> bytes:
    return "".join(f"{digest}  {name}\n" for name, digest in digests.items()).encode()


def read_checksums(content: bytes) -> dict[str, str]:
    """Each file's digest. Raises ValueError, naming the line that is no checksum."""
    digests = {}
    for number, line in enumerate(content.decode("utf-8-sig", "replace").splitlines(), 1):
        if found := _LINE.fullmatch(line):
            digests[found["name"]] = found["digest"].lower()
        elif line.strip():
            raise ValueError(f"line {number}: is not a SHA-256 checksum and a file's name")
    return digests
