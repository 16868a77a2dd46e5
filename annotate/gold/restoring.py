"""Taking the texts and the review of a gold file, once its votes are imported."""

from collections.abc import Sequence

from django.db import transaction

from annotate.gold import tallies
from annotate.gold.assembly import Standing, sources_of, standings_of, unreviewed
from annotate.gold.models import IMPORTED, Action, Decision, MergedText, Text
from annotate.labeling.locks import lock_logs
from annotate.logs.models import Log
from attribution.labels import GoldLog, GoldStep


def restore_texts(pairs: Sequence[tuple[Log, GoldLog]]) -> None:
    """A step that was reviewed here, or whose perspectives differ here, is left as it is."""
    for start in range(0, len(pairs), tallies.LOGS_AT_ONCE):
        batch = pairs[start : start + tallies.LOGS_AT_ONCE]
        with transaction.atomic():
            log_ids = lock_logs(Log.objects.filter(pk__in=[row.pk for row, _ in batch]))
            here = standings_of([row for row, _ in batch])
            for row, log in batch:
                for theirs in log.gold:
                    if (ours := here[row.pk].get(theirs.step)) and _takes(ours, theirs):
                        _restore(row, ours, theirs)
            tallies.recount(log_ids)


def _takes(ours: Standing, theirs: GoldStep) -> bool:
    if ours.decision and ours.decision.action != Action.IMPORTED:
        return False
    same = (Text.fields_of(ours.gold), ours.gold.review) == (Text.fields_of(theirs), theirs.review)
    return not same and set(ours.gold.perspectives) == set(theirs.perspectives)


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
