"""Event logs: one event a line, with the runs of a file interleaved."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from attribution.formats.digging import name_in, number_in, object_in, seconds_in
from attribution.formats.documents import Document
from attribution.formats.fields import Note, fields_of
from attribution.formats.grouping import Groups, within_log_bytes
from attribution.formats.harnesses.event import read_event, type_of
from attribution.formats.harnesses.event_run import log_fields
from attribution.formats.harnesses.loose_fields import LooseFields
from attribution.formats.log_format import Draft, LogFormat
from attribution.formats.problems import Refusal, quoted

_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
_LONGEST_IN_AN_ID = 80


def _recognises(document: Document) -> bool:
    return any(
        {"event_type", "agent_id", "timestamp", "content"} <= fields.keys()
        or (type_of(fields.get("event_type")) and ("agent_id" in fields or _session(fields)))
        for fields in document.sampled_objects()
    )


def _session(line: dict[str, Any]) -> str:
    return LooseFields(object_in(line.get("context")), line).take_name("session_id")


def _read(document: Document) -> Iterator[Draft | Refusal]:
    with Groups(document.limits) as sessions:
        for record in document.records():
            try:
                if isinstance(record, Refusal):
                    raise record
                line = fields_of(record.value, "an event")
                if not name_in(line.get("event_type")):
                    raise Refusal('"event_type" is missing')
                sessions.add(_session(line), line)
            except Refusal as refusal:
                cause = f"{refusal.cause}; a run of this file may lack a step"
                yield Refusal(cause, record.place)
        several = len(sessions) > 1
        for position, (session, lines) in enumerate(sessions, 1):
            place = f"session {quoted(session)}" if session else ""
            note = partial(document.notes.add, place=place)
            if isinstance(lines, Refusal):
                yield Refusal(lines.cause, place)
                continue
            if several and not session:
                note('the events that have no "session_id" were made a log of their own')
            fields = log_fields([read_event(line) for line in _in_order(lines, note)], note)
            fields["id"] = session if _UUID.fullmatch(session) else None
            number = session if 0 < len(session) <= _LONGEST_IN_AN_ID else f"#{position}"
            try:
                fields = within_log_bytes(fields, document.limits)
            except Refusal as refusal:
                yield Refusal(refusal.cause, place)
            else:
                yield Draft(fields, place, number if several else "")


def _in_order(lines: list[dict[str, Any]], note: Note) -> list[dict[str, Any]]:
    moments, latest = [], 0.0
    for line in lines:
        written = line.get("timestamp", line.get("time"))
        moment = 0.0 if number_in(written) == 0 else seconds_in(written)
        if moment is None:
            note("an event has no time in ISO 8601 or since 1970, so it follows the line before it")
        latest = latest if moment is None else moment
        moments.append(latest)
    return [lines[number] for number in sorted(range(len(lines)), key=moments.__getitem__)]


FORMAT = LogFormat("event-log", _recognises, _read)
