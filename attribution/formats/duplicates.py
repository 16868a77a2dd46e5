"""The rules for ids and contents that repeat."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from attribution.formats.log_format import ReadLog
from attribution.formats.names import distinct_id
from attribution.formats.problems import Problem, error, quoted, warning
from attribution.logs import Log


@dataclass(frozen=True)
class Admission:
    log: Log
    """Under the id that it is to have."""
    new: bool
    problems: tuple[Problem, ...] = ()

    @property
    def duplicate(self) -> bool:
        return not self.new and not self.problems


class KnownLogs:
    """The ids that are taken, each with its content hash."""

    def __init__(self, known: Iterable[tuple[str, str]] = ()) -> None:
        self._hash_by_id: dict[str, str] = {}
        self._id_by_hash: dict[str, str] = {}
        for log_id, content in known:
            self._add(log_id, content)

    def admit(self, item: ReadLog, content: str) -> Admission:
        log = item.log
        if item.id_is_derived and self._hash_by_id.get(log.id, content) != content:
            log = log.model_copy(update={"id": distinct_id(log)})
        name = quoted(log.id)
        if self._hash_by_id.get(log.id) == content:
            return Admission(log, new=False)
        if log.id in self._hash_by_id:
            cause = f"a different log already has the id {name}; give this one a new id"
            return Admission(log, new=False, problems=(error(item.file, cause, item.place),))
        causes = []
        if log.id != item.log.id:
            causes.append(
                f"a different log has the id {quoted(item.log.id)}, so this one is {name}"
            )
        if content in self._id_by_hash:
            causes.append(f"{name} has the same content as {quoted(self._id_by_hash[content])}")
        self._add(log.id, content)
        problems = tuple(warning(item.file, cause, item.place) for cause in causes)
        return Admission(log, new=True, problems=problems)

    def _add(self, log_id: str, content: str) -> None:
        self._hash_by_id[log_id] = content
        self._id_by_hash.setdefault(content, log_id)


def without_duplicates(items: Iterable[ReadLog | Problem]) -> Iterator[Log | Problem]:
    """The logs under ids that are all different."""
    known = KnownLogs()
    for item in items:
        if isinstance(item, Problem):
            yield item
            continue
        admission = known.admit(item, item.log.content_hash())
        yield from admission.problems
        if admission.duplicate:
            cause = f"skipped: {quoted(admission.log.id)} is a duplicate"
            yield warning(item.file, cause, item.place)
        elif admission.new:
            yield admission.log
