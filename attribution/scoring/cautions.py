"""A run's coverage in a few sentences, however many logs are concerned."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from attribution.labels import Prediction
from attribution.scoring.report import Coverage

_EXAMPLES = 3


def describe_gaps(coverage: Coverage) -> Iterator[str]:
    impossible = [f"step {each.step} of {each.log}" for each in coverage.impossible_steps]
    for what, cases in (
        ("unknown logs, ignored", coverage.unknown_logs),
        ("logs with no prediction, scored 0", coverage.missing_logs),
        ("logs on which every sample failed, scored 0", coverage.failed_logs),
        ("logs with no usable step, scored 0 unless the agent is right", coverage.unusable_logs),
        ("steps outside their log, which earn nothing", impossible),
    ):
        if cases:
            yield f"{what}: {len(cases):,} ({_examples(cases)})"
    if failed := coverage.failed_samples:
        kinds = _examples([f"{count:,} {kind}" for kind, count in failed.items()])
        total = f"{sum(failed.values()):,} of {coverage.samples:,}"
        yield f"failed samples, dropped before ranking: {total} ({kinds})"


def describe_advantages(samples: Iterable[Prediction]) -> Iterator[str]:
    learned = saw_answer = False
    for origin in (sample.origin for sample in samples if sample.origin):
        learned |= origin.learned
        saw_answer |= bool(origin.saw_expected_answer)
    if learned:
        yield "trained in-domain, so not comparable with zero-shot figures"
    if saw_answer:
        yield "saw the expected answer, which makes the task easier"


def describe_mismatch(coverage: Coverage, other_splits: Collection[str]) -> str | None:
    """`other_splits` has the ids of the gold's logs that are not in the chosen split."""
    known, unknown = coverage.known_logs, len(coverage.unknown_logs)
    if not known and not unknown:
        return "This run holds no predictions, so its scores say nothing about the method."
    if not known:
        return (
            "None of this run's logs is in the gold, so its scores say nothing about the method. "
            "Check the gold, the split and the names of the logs."
        )
    if coverage.assumed_logs:
        return (
            "The gold has several splits, and some logs were matched by file name alone "
            f"({_examples(coverage.assumed_logs)}). If the run covers one split, pass --split."
        )
    if sum(log not in other_splits for log in coverage.unknown_logs) > known:
        # A run made for another split still matches in part, wherever the file names repeat.
        return (
            f"Only {known:,} of this run's {known + unknown:,} logs are in the gold. Names such "
            "as 7.json repeat across splits, so check that the run was made on these logs."
        )
    return None


def _examples(cases: Sequence[str]) -> str:
    return ", ".join([*cases[:_EXAMPLES], *(["..."] if len(cases) > _EXAMPLES else [])])
