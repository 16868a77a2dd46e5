import json
import logging
import sys
from datetime import datetime
from urllib.parse import quote

import pytest
from django.urls import get_resolver, reverse

from annotate.accounts import links
from annotate.accounts.first_admin import setup_token
from annotate.jobs import log_fields
from annotate.site.log_lines import Lines
from annotate.site.masking import masked

SECRET = "wOrDsAnDmOrEwOrDsWiThNoDiGiT"
logger = logging.getLogger("annotate.anything")


@pytest.fixture
def lines(caplog):
    caplog.handler.setFormatter(Lines())
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


def test_a_fault_is_one_line_of_json_that_still_says_traceback(lines):
    with log_fields.about(job=7):
        try:
            raise ValueError(f"no way to postgresql://me:{SECRET}@db/x")
        except ValueError:
            logger.exception("Two\nlines \ud800")
    logger.warning("After")
    fault, after = lines()
    assert datetime.fromisoformat(fault.pop("time")).tzinfo
    traceback = fault.pop("traceback")
    assert traceback.startswith("Traceback")
    assert traceback.endswith("no way to postgresql://me:[masked]@db/x")
    assert fault == {
        "level": "ERROR",
        "logger": logger.name,
        "message": "Two\nlines \ud800",
        "job": 7,
    }
    assert "job" not in after


def test_a_terminal_gets_plain_text_that_cannot_steer_it(caplog, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    caplog.handler.setFormatter(Lines())
    with log_fields.about(job=7):
        logger.warning("\x1b[2J Bearer %s", SECRET)
    assert caplog.text.endswith(r" WARNING annotate.anything: \x1b[2J Bearer [masked] job=7" + "\n")


@pytest.mark.parametrize(
    "shape",
    [
        "redis://:{}@broker/0",
        "smtps://me@example.org:x@{}@mail",
        "{{'Authorization': 'Bearer {}'}}",
        "token rsh_{}",
        "/accounts/sso/callback/?state=x&code={}",
        "GET /bucket/x?X-Amz-Signature={}&a=b",
        "Cookie: sessionid={}",
    ],
)
def test_a_secret_is_known_by_its_shape(shape):
    assert SECRET not in masked(shape.format(SECRET))


def test_our_own_secrets_are_masked_wherever_they_stand(settings, monkeypatch):
    settings.SECRET_KEY, settings.REDIS_URL = "the signing one", "redis://:p%2Fss%20word@broker"
    monkeypatch.setenv("RASHOMON_S3_KEY", f"id:{SECRET}")
    said = f"the signing one, p/ss word and {SECRET}, in /projects/shared/logs/"
    assert masked(said) == "[masked], [masked] and [masked], in /projects/shared/logs/"


def test_every_route_that_takes_a_token_has_it_masked(db):
    routes = get_resolver().reverse_dict
    takes = {name: routes[name][0][0][1] for name in routes if isinstance(name, str)}
    paths = [
        (token, reverse(name, kwargs=dict.fromkeys(parts, "1") | {"token": token}))
        for name, parts in takes.items()
        if "token" in parts
        for token in (links.new_secret(), setup_token())
    ]
    assert len(paths) >= 16
    for token, path in paths:
        assert token[-16:] not in masked(f"{path} ?next={quote(path, safe='')}"), path


def test_a_crash_names_its_request_and_hides_the_token_even_in_the_traceback(
    db, client, lines, monkeypatch
):
    monkeypatch.setattr(links, "digest", lambda token: {}[token])
    client.raise_request_exception = False
    assert client.get(f"/accounts/reset/{SECRET}/?q=private").status_code == 500
    [line] = lines()
    assert (line["method"], line["path"], line["status"]) == (
        "GET",
        "/accounts/reset/[masked]/",
        500,
    )
    assert line["traceback"].endswith("KeyError: '[masked]'")
    assert SECRET not in str(line)
