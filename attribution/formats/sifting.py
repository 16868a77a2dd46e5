"""What may be done to logs on their way in: leaving out successes, and masking credentials."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from attribution import credentials
from attribution.counting import counted
from attribution.formats.log_format import ReadLog
from attribution.formats.problems import Problem, warning


@dataclass
class Sieve:
    """Its counts can be read once the logs have been through."""

    only_failed: bool = False
    mask_credentials: bool = False
    successes: int = 0
    with_credentials: int = 0
    kinds: Counter[str] = field(default_factory=Counter)

    def sift(self, items: Iterable[ReadLog | Problem]) -> Iterator[ReadLog | Problem]:
        for item in items:
            if isinstance(item, Problem):
                yield item
                continue
            self.successes += item.log.succeeded is True
            if self.only_failed and item.log.succeeded:
                continue
            if self.mask_credentials:
                log, found = credentials.mask(item.log)
                item = replace(item, log=log)
            elif found := credentials.find(item.log):
                cause = f"holds text that looks like a credential ({', '.join(found)})"
                yield warning(item.file, cause, item.place)
            self.with_credentials += bool(found)
            self.kinds += found
            yield item

    def notes(self) -> Iterator[str]:
        if self.successes and self.only_failed:
            yield f"Left out {counted(self.successes, 'run')} that succeeded."
        logs = counted(self.with_credentials, "log")
        if self.with_credentials and self.mask_credentials:
            yield f"Masked {counted(self.kinds.total(), 'credential')} in {logs}."

    def offers(self) -> Iterator[str]:
        """For a command, which cannot ask."""
        if self.successes and not self.only_failed:
            yield f"Runs that succeeded: {self.successes:,}. --only-failed leaves them out."
        if self.with_credentials and not self.mask_credentials:
            yield "--mask-credentials masks what looks like a credential."
