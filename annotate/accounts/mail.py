"""Email addresses, and sending to them. Never send inside a transaction."""

import logging
import re
import smtplib
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage, get_connection
from django.core.validators import validate_email
from django.template.loader import render_to_string

from annotate.refusals import Invalid

_BATCH_SECONDS = 30  # so that the links reach the admin before a proxy gives up
_NAMED = re.compile(r'(?:"[^"\n]*"\s*|[^,;\n<>@"]*)<([^<>\n]*)>')

logger = logging.getLogger(__name__)


def is_set_up() -> bool:
    return bool(settings.EMAIL_HOST)


def pasted_addresses(text: str) -> list[str]:
    """From a column of a spreadsheet, or the To line of a mail program."""
    return re.findall(r"[^\s,;]+", _NAMED.sub(r" \1 ", text))


def require_address(address: str, field: str) -> None:
    refusal = Invalid(field, f"“{address}” is not an email address.")
    # Quoted and encoded words are legal, but in a header they can stand for another address.
    if len(address) > 254 or '"' in address or "=?" in address:
        raise refusal
    try:
        validate_email(address)
    except ValidationError:
        raise refusal from None


def letter(to: str, subject: str, template: str, **context: Any) -> EmailMessage:
    body = render_to_string(f"accounts/{template}.txt", context)
    return EmailMessage(" ".join(subject.split()), body, to=[to])


def send(letters: Sequence[EmailMessage]) -> list[str]:
    """For each letter, why it may not have gone, or "" if the server took it."""
    faults: list[str] = []
    rest = "The mail server was too slow."
    deadline = time.monotonic() + _BATCH_SECONDS
    connection = get_connection()
    try:
        for each in letters:
            if time.monotonic() > deadline:
                break
            connection.open()
            try:
                connection.send_messages([each])
                faults.append("")
            except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError) as error:
                logger.warning("The mail server refused a message: %r", error)
                faults.append("The mail server refused it.")
    except (OSError, ValueError) as error:
        logger.warning("Mail could not be sent through RASHOMON_SMTP_URL: %r", error)
        rest = (
            "The mail server refused Rashomon’s account or sender."
            if isinstance(error, smtplib.SMTPAuthenticationError | smtplib.SMTPSenderRefused)
            else "The mail server did not answer properly."
        )
    finally:
        with suppress(OSError):
            connection.close()
    return faults + [rest] * (len(letters) - len(faults))
