"""What a card says about how the labels and their texts were made."""

from collections import Counter
from collections.abc import Iterator, Mapping

from attribution.about import Study
from attribution.datasets.huggingface.markdown import fenced, plain, table
from attribution.datasets.huggingface.tally import Tally

_SCREENING = {
    "passed": "Passed an interview and a trial",
    "cleared": "Cleared by an admin, who waived at least one of the two rounds",
    "waived": "Not screened: an admin waived it",
    "unscreened": "Not screened in this study",
}
_MERGES = {
    "verbatim": "The annotators' own words, with repeats folded",
    "model": "Merged by a language model",
    "edited": "Edited by a reviewer",
}
_REVIEWS = {
    "approved": "Approved by a reviewer",
    "unreviewed": "Not reviewed",
    "stale": "Stale: a mark changed after the review, so the texts may not match the marks",
}


def method(study: Study, tally: Tally) -> Iterator[str]:
    if not tally.annotations:
        return
    fewest, most = min(tally.panel_sizes), max(tally.panel_sizes)
    made_here = max(0, tally.annotations - study.imported_annotations)
    yield (
        "An annotation marks the steps of a log that one person took for failures. The gold ranks "
        "every marked step by its votes and then by its position, so a minority view is kept. "
        f"Annotations of each log: {fewest if fewest == most else f'{fewest} to {most}'}. "
        "Annotators appear under pseudonyms."
    )
    yield from _origins(study, tally, made_here)
    if screening := _counted(_SCREENING, Counter(study.people.model_dump())):
        yield table(("Screening", "Annotators"), screening)
    if study.hours is None:
        yield "The time spent was not recorded."
    else:
        yield (
            f"Active time: {study.hours:,.{1 if study.hours >= 1 else 2}f} hours. Annotations "
            f"that were timed: {study.timed_annotations:,} of {tally.annotations:,}."
        )
    if made_here and study.guidelines.strip():
        yield "### Guidelines"
        versions = ", ".join(map(str, sorted(tally.guidelines_versions)))
        used = f" Versions that annotators worked under: {versions}." if versions else ""
        yield f"This is version {study.guidelines_version}, the latest.{used}"
        yield fenced(study.guidelines, "markdown")


def _origins(study: Study, tally: Tally, made_here: int) -> Iterator[str]:
    if made_here:
        yield (
            f"Annotations made in Rashomon: {made_here:,} of {tally.annotations:,}. It keeps each "
            "annotator blind to other people's marks while they label."
        )
    if study.imported_annotations:
        yield (
            f"Annotations made elsewhere and imported: {study.imported_annotations:,} of "
            f"{tally.annotations:,}. How they were made, and whether their authors saw other "
            "labels, is not recorded here."
        )
    if tally.revised:
        yield (
            f"Annotations revised at a reviewer's request: {tally.revised:,}. They may be less "
            "independent, and have `revised_on_request` in `readings`."
        )


def texts(tally: Tally) -> Iterator[str]:
    if not tally.reviews:
        return
    yield (
        "Each gold step has one `reason` and one `ideal_action`, made from its perspectives. "
        "Merging and review never change a vote or a perspective."
    )
    yield table(("How the texts were made", "Gold steps"), _counted(_MERGES, tally.merges))
    if tally.models:
        models = (
            plain(model) + (f" (prompt version {plain(prompt)})" if prompt else "")
            for model, prompt in sorted(tally.models)
        )
        yield f"Models that merged texts: {', '.join(models)}."
    yield table(("Review", "Gold steps"), _counted(_REVIEWS, tally.reviews))


def _counted(labels: Mapping[str, str], counts: Counter[str]) -> list[tuple[str, int]]:
    return [(label, counts[name]) for name, label in labels.items() if counts[name]]
