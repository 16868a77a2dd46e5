"""Finds the templates, static files and sample study, in a wheel or in a checkout."""

import hashlib
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "templates"
STATIC = _ROOT / "static"
FIXTURES = _ROOT / "fixtures"


def static_version() -> str:
    """Changes with any static file, so that browsers may cache them for ever."""
    digest = hashlib.sha256()
    for path in sorted(STATIC.rglob("*.*")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]
