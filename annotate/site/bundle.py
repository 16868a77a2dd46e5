"""Finds the templates, static files and sample study, in a wheel or in a checkout."""

import hashlib

from annotate import BUNDLE

TEMPLATES = BUNDLE / "templates"
STATIC = BUNDLE / "static"
FIXTURES = BUNDLE / "fixtures"


def static_version() -> str:
    """Changes with any static file, so that browsers may cache them for ever."""
    digest = hashlib.sha256()
    for path in sorted(STATIC.rglob("*.*")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]
