"""Reads the operator's environment variables, and names the one that is wrong."""

import os
import re
from dataclasses import dataclass
from email.utils import parseaddr
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from annotate.site.home import SQLITE
from attribution.formats import Limits

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SMTP_PORTS = {"smtp+tls": 587, "smtps": 465, "smtp": 25}


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def number(name: str, default: int) -> int:
    value = text(name)
    if not value:
        return default
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"{name} must be a whole number above 0, not {value!r}.")
    return int(value)


def choice(name: str, default: str, other: str) -> str:
    value = text(name) or default
    if value not in (default, other):
        raise ImproperlyConfigured(f"{name} must be {default} or {other}, not {value!r}.")
    return value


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


def public_url() -> str:
    """Spelt as a browser gives it in the Origin header."""
    if not (value := url("RASHOMON_PUBLIC_URL", "https", "http")):
        return ""
    parts = urlsplit(value)
    extras = parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc
    if extras or not parts.hostname or not parts.netloc.isascii():
        raise ImproperlyConfigured(
            "RASHOMON_PUBLIC_URL must be a host name in ASCII, perhaps with a port, and no path: "
            "https://labels.example.org"
        )
    usual_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.lower().removesuffix(usual_port)}"


def service_url(service: str, *schemes: str) -> str:
    """With the password from its file, unless the URL has its own."""
    address = url(f"RASHOMON_{service}_URL", *schemes)
    parts, name = urlsplit(address), f"RASHOMON_{service}_PASSWORD_FILE"
    if not (address and text(name)) or parts.password:
        return address
    try:
        password = Path(text(name)).read_text().strip()
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", "It is not text")
        raise ImproperlyConfigured(f"{name}: {text(name)}: {cause}.") from None
    if not password:
        raise ImproperlyConfigured(f"{name}: {text(name)} is empty.")
    host = parts.netloc.rpartition("@")[2]
    netloc = f"{parts.username or ''}:{quote(password, safe='')}@{host}"
    return parts._replace(netloc=netloc).geturl()


def limits() -> Limits:
    try:
        return Limits.from_environment()
    except ValueError as error:
        raise ImproperlyConfigured(str(error)) from None


def database(home: Path) -> dict[str, Any]:
    if address := service_url("DATABASE", "postgresql", "postgres"):
        config: dict[str, Any] = environ.Env.db_url_config(address)
        config.setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
        return config | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": home / SQLITE,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A transaction that takes the write lock late fails at once instead of waiting.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }


def address_header() -> str:
    name = text("RASHOMON_ADDRESS_HEADER")
    # The server drops these before Django sees them.
    if "_" in name or re.fullmatch("forwarded|x-forwarded-.*", name, re.IGNORECASE):
        raise ImproperlyConfigured(
            f"RASHOMON_ADDRESS_HEADER cannot be {name}, which the server drops. "
            "Have the proxy set X-Real-IP, and name that."
        )
    return name


@dataclass(frozen=True)
class Mail:
    scheme: str = ""
    host: str = ""
    port: int = 0
    user: str = ""
    password: str = ""
    sender: str = ""


def mail() -> Mail:
    if not (address := url("RASHOMON_SMTP_URL", *_SMTP_PORTS)):
        return Mail()
    _require("RASHOMON_SMTP_URL", "RASHOMON_MAIL_FROM", "RASHOMON_PUBLIC_URL")
    parts, sender = urlsplit(address), text("RASHOMON_MAIL_FROM")
    if not parts.hostname:
        raise ImproperlyConfigured("RASHOMON_SMTP_URL must name a host.")
    if parts.password and parts.scheme == "smtp" and parts.hostname not in _LOOPBACK:
        raise ImproperlyConfigured(
            "RASHOMON_SMTP_URL would send its password unencrypted. Use smtp+tls:// or smtps://."
        )
    if not (sender.isprintable() and re.fullmatch(r"\S+@\S+", parseaddr(sender)[1])):
        raise ImproperlyConfigured(f"RASHOMON_MAIL_FROM must be an email address, not {sender!r}.")
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    port = parts.port or _SMTP_PORTS[parts.scheme]
    return Mail(parts.scheme, parts.hostname, port, user, password, sender)


def oidc_issuer() -> str:
    names = [f"RASHOMON_OIDC_{name}" for name in ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")]
    if not (given := next(filter(text, names), None)):
        return ""
    _require(given, *names)
    issuer = url("RASHOMON_OIDC_ISSUER", "https", "http").rstrip("/")
    # allauth trusts an ID token for having come over TLS, and does not check its signature.
    if urlsplit(issuer).scheme == "http" and urlsplit(issuer).hostname not in _LOOPBACK:
        raise ImproperlyConfigured("RASHOMON_OIDC_ISSUER must be a URL that starts with https://.")
    if not all(map(find_spec, ("allauth", "jwt", "requests"))):
        raise ImproperlyConfigured(
            "Single sign-on needs the sso extra. In Rashomon's source folder, run: "
            "pip install '.[sso]'"
        )
    return issuer


def _require(given: str, *names: str) -> None:
    if missing := [name for name in names if not text(name)]:
        raise ImproperlyConfigured(f"{given} also needs {' and '.join(missing)}.")
