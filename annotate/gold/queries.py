"""Results, as a member may see them."""

from annotate.gold.assembly import gold_of
from annotate.labeling import blindness
from annotate.labeling.queries import left_out_labels, skips_in
from annotate.logs.models import Log
from annotate.projects.models import Member
from attribution.labels import GoldLog
from attribution.values import Value


class Skip(Value):
    annotator: str
    reason: str


class LogResults(Value):
    log: GoldLog
    complete: bool
    retired: bool
    skips: tuple[Skip, ...]
    left_out_annotators: dict[str, int]


def log_results(member: Member, log: Log, *, confirmed: bool = False) -> LogResults:
    blindness.reveal(member, member.project.logs.filter(pk=log.pk), confirmed=confirmed)
    [gold] = gold_of([log])
    skips = skips_in(member.project).filter(log=log)
    return LogResults(
        log=gold,
        complete=len(gold.annotators) >= member.project.annotators_per_log,
        retired=log.retired,
        left_out_annotators=left_out_labels(member.project, log=log),
        skips=tuple(Skip(annotator=s.member.pseudonym, reason=s.skip_reason) for s in skips),
    )
