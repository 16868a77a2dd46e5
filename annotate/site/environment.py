"""Reads the operator's environment variables, and names the one that is wrong."""

import os
import re
import shlex
from dataclasses import dataclass, field, replace
from email.utils import parseaddr
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from attribution.formats import Limits
from attribution.llm import Model, connect

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SMTP_PORTS = {"smtp+tls": 587, "smtps": 465, "smtp": 25}
_MODEL_NUMBERS = ("context", "rpm", "timeout")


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
        "NAME": home / "rashomon.sqlite3",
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


@dataclass(frozen=True)
class Offer:
    """A model that staff may run."""

    name: str
    url: str | None = field(default=None, repr=False)
    context: int | None = None
    rpm: int | None = None
    timeout: int = 300

    def connect(self) -> Model:
        return connect(
            self.name, base_url=self.url, context_tokens=self.context, timeout=self.timeout
        )


def models(setting: str) -> dict[str, Offer]:
    """Each model's name is followed by its options: `openai:a rpm=60 anthropic:b`."""
    offers: dict[str, Offer] = {}
    last = None
    for place, word in enumerate(re.split(r",?\s+", setting.strip(", \n")), start=1):
        try:
            if word:
                last = _with_option(last, word) if "=" in word else _new_offer(word, offers)
                offers[last.connect().name] = last
        except ValueError as error:
            # The word stays out of the message, since it may hold a password or a key.
            raise ImproperlyConfigured(f"RASHOMON_MODELS, word {place}: {error}") from None
    return offers


def _new_offer(name: str, offers: dict[str, Offer]) -> Offer:
    if "://" in name:
        raise ValueError("Give a base URL as url=URL, after the model's name.")
    if "," in name or not name.isprintable():
        raise ValueError("Put spaces between the models.")
    if name in offers:
        raise ValueError("This model is named twice.")
    return Offer(name)


def _with_option(offer: Offer | None, word: str) -> Offer:
    option, _, value = word.partition("=")
    if offer is None or option not in ("url", *_MODEL_NUMBERS):
        raise ValueError("A model's name may be followed by url=, context=, rpm= and timeout=.")
    if option == "url":
        if not value:
            raise ValueError("url= needs a base URL, with no space before it.")
        return replace(offer, url=value)
    if not re.fullmatch("[1-9][0-9]{0,8}", value):
        raise ValueError(f"{option}= must be a whole number above 0.")
    number: dict[str, Any] = {option: int(value)}
    return replace(offer, **number)


def weights(setting: str) -> dict[str, Path]:
    """`NAME=FOLDER` for each tuned judge. Quotes keep a space in a folder's name."""
    try:
        words = shlex.split(setting)
    except ValueError:
        raise ImproperlyConfigured("RASHOMON_WEIGHTS has a quote that is not closed.") from None
    folders: dict[str, Path] = {}
    for place, word in enumerate(words, start=1):
        name, _, folder = word.partition("=")
        if not re.fullmatch(r"[\w.-]{1,60}", name) or not Path(folder).is_absolute():
            cause = "Write NAME=FOLDER, with a plain name and the folder's whole path."
        elif name in folders:
            cause = f"{name} is named twice."
        else:
            folders[name] = Path(folder)
            continue
        raise ImproperlyConfigured(f"RASHOMON_WEIGHTS, word {place}: {cause}")
    return folders


def _require(given: str, *names: str) -> None:
    if missing := [name for name in names if not text(name)]:
        raise ImproperlyConfigured(f"{given} also needs {' and '.join(missing)}.")
