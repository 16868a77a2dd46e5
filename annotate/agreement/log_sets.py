"""A set of row numbers, stored at about a bit each, since every reader of a snapshot loads it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

_BLOCK = 1024

Packed = Mapping[str, str]


def pack(log_ids: Iterable[int]) -> Packed:
    blocks: defaultdict[int, int] = defaultdict(int)
    for log_id in log_ids:
        blocks[log_id // _BLOCK] |= 1 << log_id % _BLOCK
    return {str(block): f"{bits:x}" for block, bits in blocks.items()}


def holds(packed: Packed, log_id: int) -> bool:
    return bool(int(packed.get(str(log_id // _BLOCK), "0"), 16) >> log_id % _BLOCK & 1)
