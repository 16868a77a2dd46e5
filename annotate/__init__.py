"""The platform: Django apps that collect labels and turn them into gold."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

BUNDLE = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent
"""Holds the templates, static files and sample study, in a wheel or in a checkout."""
