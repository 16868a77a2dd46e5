"""Real logs and labels are other people's data: tests read them in place, beside the checkout."""

from pathlib import Path

import pytest

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

needs_real_data = pytest.mark.skipif(
    not REAL_DATA.is_dir(), reason="the real data is not in ../shared/data"
)
