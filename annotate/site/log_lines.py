"""The server's own log: a JSON object a line, or plain text on a terminal."""

import json
import logging
import re
import sys
import threading
from datetime import UTC, datetime

from django.http import HttpRequest

from annotate.jobs import log_fields
from annotate.site.masking import masked

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Lines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = self._entry(record)
        if not sys.stderr.isatty():
            return json.dumps(entry)
        start = "{} {} {}: {}".format(*map(entry.pop, ("time", "level", "logger", "message")))
        traceback = entry.pop("traceback", "")
        line = " ".join([start, *(f"{name}={value}" for name, value in entry.items())])
        text = line.replace("\n", "\n  ") + (f"\n{traceback}" if traceback else "")
        return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)

    def _entry(self, record: logging.LogRecord) -> dict[str, str | int]:
        entry: dict[str, str | int] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": _message(record),
            **log_fields.current(),
        }
        if isinstance(request := getattr(record, "request", None), HttpRequest):
            entry |= request_fields(request)
        if status := getattr(record, "status_code", None):
            entry["status"] = status
        if record.exc_info and record.exc_info[0]:
            entry["traceback"] = self.formatException(record.exc_info)
        path = str(entry.get("path", ""))
        return {
            name: masked(value, path) if isinstance(value, str) else value
            for name, value in entry.items()
        }


def request_fields(request: HttpRequest) -> dict[str, str]:
    """Without the query, which holds what people search for."""
    return {"method": request.method or "", "path": request.path}


def catch_strays() -> None:
    """Warnings and a thread's last exception would otherwise be printed raw."""
    logging.captureWarnings(True)
    threading.excepthook = _thread_ended


def _thread_ended(ending: threading.ExceptHookArgs) -> None:
    name = ending.thread.name if ending.thread else "?"
    logging.getLogger(__name__).error("The thread %s ended", name, exc_info=ending.exc_value)


def _message(record: logging.LogRecord) -> str:
    try:
        return record.getMessage()
    except (TypeError, ValueError):  # logging's own report of this would print the arguments raw
        return f"{record.msg} {record.args}"
