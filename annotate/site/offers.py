"""The models and tuned judges that the operator offers: RASHOMON_MODELS and RASHOMON_WEIGHTS."""

import re
import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from attribution.llm import Model, connect

_MODEL_NUMBERS = ("context", "rpm", "timeout")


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
