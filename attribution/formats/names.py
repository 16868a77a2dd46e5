"""What logs are called."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from attribution.formats.files import natural_order
from attribution.formats.problems import listed, quoted
from attribution.formats.spelling import plain_name
from attribution.logs import NAME_LENGTH, Log

_HASH_LENGTH = 8
_ADDED_HASH = re.compile(rf"~[0-9a-f]{{{_HASH_LENGTH}}}\Z")
_EXTENSION = re.compile(r"\.(jsonl?|ndjson|txt|log|traj)(\.gz)?\Z", re.IGNORECASE)


class UnknownLog(ValueError):
    pass


class AmbiguousLog(ValueError):
    pass


def distinct_id(log: Log) -> str:
    """The id with a short content hash, for a derived id that another log already has."""
    return f"{log.id[: NAME_LENGTH - _HASH_LENGTH - 1]}~{log.content_hash()[:_HASH_LENGTH]}"


class LogNames:
    """Finds the log that a label or a prediction means."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = set(ids)

    @cached_property
    def _by_stem(self) -> dict[str, dict[str, list[str]]]:
        """Only for a name that is no id."""
        by_stem: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
        for log_id in sorted(self._ids, key=natural_order):
            # A file name fits both of two logs that only an added hash tells apart.
            for spelling in {log_id, _ADDED_HASH.sub("", log_id)}:
                parts = _parts(spelling)
                by_stem[parts[-1]][log_id] = parts
        return by_stem

    def resolve(self, name: str) -> str:
        """The id for an id, a path, a file name or a stem."""
        for exact in (name, plain_name(name)):
            if exact in self._ids:
                return exact
        parts = _parts(name)
        namesakes = self._by_stem.get(parts[-1], {})
        candidates = [log_id for log_id in namesakes if _same_folders(parts, namesakes[log_id])]
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            raise AmbiguousLog(f"{quoted(name)} could be {listed(candidates)}; give the whole id")
        hint = f"; logs with a similar name: {listed(list(namesakes))}" if namesakes else ""
        raise UnknownLog(f"there is no log {quoted(name)}{hint}")


def _parts(name: str) -> list[str]:
    path = _EXTENSION.sub("", plain_name(name))
    return [part for part in re.split(r"[/\\]", path.casefold()) if part not in ("", ".")] or [""]


def _same_folders(name: list[str], log_id: list[str]) -> bool:
    """A name may leave folders out or be a longer path, but any folder in it has to match."""
    shared = min(len(name), len(log_id))
    return (len(name) == 1 or shared > 1) and name[-shared:] == log_id[-shared:]
