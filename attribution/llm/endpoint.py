"""Where a model is served, with the credentials that must never be shown."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass
from typing import Self
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from attribution.llm.model import ModelError

NO_KEY = "none"
"""The SDKs insist on a key, even for a server that wants none."""

SHORTEST_SECRET = 8
"""Shorter keys are placeholders such as "ollama", which may well be a word of a reply."""

_CREDENTIAL = re.compile("key|token|secret|pass|auth|sig|code|credential", re.IGNORECASE)


@dataclass(frozen=True, repr=False)
class Endpoint:
    url: str
    query: dict[str, str]
    login: tuple[str, str] | None
    hosted: bool
    """Whether this is the provider's own service."""
    key_variable: str
    timeout: float

    @classmethod
    def parse(cls, url: str, *, hosted_url: str, key_variable: str, timeout: float) -> Self:
        try:
            parts = urlsplit(url.strip())
            valid = parts.scheme in {"http", "https"} and bool(parts.hostname) and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            # The URL is not repeated, since it may hold a password.
            raise ValueError("The model's base URL must look like http://localhost:11434/v1.")
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        return cls(
            url=f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}",
            query=dict(parse_qsl(parts.query)),
            login=(user, password) if user or password else None,
            hosted=parts.hostname == urlsplit(hosted_url).hostname,
            key_variable=key_variable,
            timeout=timeout,
        )

    def address(self) -> str:
        """Tells servers apart, and stays the same when a key is replaced."""
        plain = sorted(item for item in self.query.items() if not _CREDENTIAL.search(item[0]))
        return f"{self.url}?{urlencode(plain)}"

    def key(self) -> str:
        key = os.environ.get(self.key_variable, "").strip()
        if not key and self.hosted:
            raise ModelError(f"{self.key_variable} is not set.")
        if not (key.isascii() and key.isprintable()):
            raise ModelError(f"{self.key_variable} holds characters that no key has.")
        return key or NO_KEY

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Basic {self._encoded_login()}"} if self.login else {}

    def redact(self, text: str) -> str:
        secrets = [self.key(), *self.query.values()]
        if self.login:
            user, password = self.login
            secrets += [self._encoded_login(), password or user]
        for secret in secrets:
            if len(secret) >= SHORTEST_SECRET:
                text = text.replace(secret, "[hidden]")
        return text

    def _encoded_login(self) -> str:
        return b64encode(":".join(self.login or ()).encode()).decode()
