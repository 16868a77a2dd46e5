"""The rules for ids and contents that repeat, for logs that are not going into a project."""

from collections.abc import Iterable, Iterator

from attribution.formats.log_format import ReadLog
from attribution.formats.names import distinct_id
from attribution.formats.problems import Problem, error, quoted, warning
from attribution.logs import Log


def without_duplicates(items: Iterable[ReadLog | Problem]) -> Iterator[Log | Problem]:
    """The logs under ids that are all different."""
    hash_by_id: dict[str, str] = {}
    id_by_hash: dict[str, str] = {}
    for item in items:
        if isinstance(item, Problem):
            yield item
            continue
        log, content = item.log, item.log.content_hash()
        if item.id_is_derived and hash_by_id.get(log.id, content) != content:
            log = log.model_copy(update={"id": distinct_id(log)})
        name = quoted(log.id)
        if hash_by_id.get(log.id) == content:
            yield warning(item.file, f"skipped: {name} is a duplicate", item.place)
        elif log.id in hash_by_id:
            yield error(item.file, f"a different log already has the id {name}", item.place)
        else:
            if log.id != item.log.id:
                cause = f"a different log has the id {quoted(item.log.id)}, so this one is {name}"
                yield warning(item.file, cause, item.place)
            if content in id_by_hash:
                cause = f"{name} has the same content as {quoted(id_by_hash[content])}"
                yield warning(item.file, cause, item.place)
            hash_by_id[log.id] = content
            id_by_hash.setdefault(content, log.id)
            yield log
