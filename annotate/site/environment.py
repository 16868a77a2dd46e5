"""Reads the operator's environment variables, and names the one that is wrong."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from attribution.formats import Limits


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def number(name: str, default: int) -> int:
    value = text(name)
    if not value:
        return default
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"{name} must be a whole number above 0, not {value!r}.")
    return int(value)


def url(name: str, *schemes: str) -> str:
    value = text(name)
    try:
        parts = urlsplit(value)
        valid = parts.scheme in schemes and parts.port != 0
    except ValueError:
        valid = False
    if value and not valid:
        # The value stays out of the message, since it may hold a password.
        raise ImproperlyConfigured(f"{name} must be a URL that starts with {schemes[0]}://.")
    return value


def limits() -> Limits:
    try:
        return Limits.from_environment()
    except ValueError as error:
        raise ImproperlyConfigured(str(error)) from None


def database(home: Path) -> dict[str, Any]:
    if address := url("RASHOMON_DATABASE_URL", "postgresql", "postgres"):
        config: dict[str, Any] = environ.Env.db_url_config(address)
        config.setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
        return config | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": home / "rashomon.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A transaction that takes the write lock late fails at once instead of waiting.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
