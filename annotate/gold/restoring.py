"""Taking the texts and the review of a gold file, once its votes are imported."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from django.db import transaction

from annotate.gold import tallies
from annotate.gold.assembly import Standing, sources_of, standings_of, unreviewed
from annotate.gold.models import IMPORTED, Action, Decision, MergedText, Text
from annotate.gold.reviewing import obstacle
from annotate.labeling.locks import lock_logs
from annotate.logs.models import Log
from attribution.labels import GoldLog, GoldStep


class Kept(StrEnum):
    """Why a step keeps the texts that it has here."""

    REVIEWED = "they were reviewed here"
    HELD = "an earlier file's are approved or edited; import it as labels and ask to replace them"
    MERGED = "they were merged here, and the file's were not"
    UNFAITHFUL = "the file's leave out a perspective, or are not what they claim to be"


def restore_texts(pairs: Sequence[tuple[Log, GoldLog]], *, replace: bool = False) -> Counter[Kept]:
    """A step whose perspectives differ here is not the file's step, and is passed over."""
    kept = Counter[Kept]()
    for start in range(0, len(pairs), tallies.LOGS_AT_ONCE):
        batch = pairs[start : start + tallies.LOGS_AT_ONCE]
        with transaction.atomic():
            log_ids = lock_logs(Log.objects.filter(pk__in=[row.pk for row, _ in batch]))
            here = standings_of([row for row, _ in batch])
            for row, theirs in ((row, step) for row, log in batch for step in log.gold):
                ours = here[row.pk].get(theirs.step)
                if ours is None or not _differs(ours.gold, theirs):
                    continue
                if why := _why_kept(ours, theirs, replace):
                    kept[why] += 1
                else:
                    _restore(row, ours, theirs)
            tallies.recount(log_ids)
    return kept


def _differs(ours: GoldStep, theirs: GoldStep) -> bool:
    same = (Text.fields_of(ours), ours.review) == (Text.fields_of(theirs), theirs.review)
    return not same and set(ours.perspectives) == set(theirs.perspectives)


def _why_kept(ours: Standing, theirs: GoldStep, replace: bool) -> Kept | None:
    if ours.decision and ours.decision.action != Action.IMPORTED:
        return Kept.REVIEWED
    if ours.held and not replace:
        return Kept.HELD
    untouched = (theirs.merge.method, theirs.review) == ("verbatim", "unreviewed")
    if untouched and any(text.by_model for text in ours.merges):
        return Kept.MERGED
    return Kept.UNFAITHFUL if theirs.review != "stale" and obstacle(theirs) else None


def _restore(row: Log, ours: Standing, theirs: GoldStep) -> None:
    texts, sources = Text.fields_of(theirs), sources_of(theirs)
    approved, chosen = theirs.review != "unreviewed", theirs.merge.method == "edited"
    if approved or chosen or ours.held:
        # A file does not say what a stale text was made from, so no perspectives can match it.
        known = theirs.review != "stale"
        row.decisions.create(
            step=theirs.step,
            action=Action.IMPORTED,
            sources=sources if known else "",
            perspectives=Decision.snapshot(theirs) if known else None,
            approved=approved,
            chosen=chosen,
            **texts,
        )
    # An approved merge is stored as a merge too, so that it outlives an undoing of its approval.
    merged = theirs.review != "stale" and not chosen
    if merged and texts != Text.fields_of(unreviewed(ours.gold, ours.merges)):
        row.merges.filter(sources=sources, fingerprint=IMPORTED).delete()
        MergedText.objects.create(log=row, sources=sources, fingerprint=IMPORTED, **texts)
