"""How strongly a share is coloured."""

import math

_HEATS = 4


def heat(share: float | None) -> int:
    """From 0, for none, to 4, which is only for all."""
    return _HEATS if share == 1 else math.ceil((share or 0) * (_HEATS - 1) - 1e-9)
