"""Every run of a split, scored on one basis. A board holds totals only, and names no log."""

from collections.abc import Sequence

from annotate.jobs.running import Progress
from annotate.judging.queries import Opinion, opinion_of
from annotate.runs import samples, variants
from annotate.runs.bases import Basis
from annotate.runs.models import Run, RunState
from annotate.runs.queries import contenders
from annotate.runs.withholding import Behind
from attribution.scoring import HumanScore, RunScore, Score, score
from attribution.scoring.calibration import Calibration
from attribution.scoring.categories import Categories
from attribution.scoring.cost import RunCost
from attribution.scoring.curve import AtSize
from attribution.scoring.gaps import Gap
from attribution.scoring.packing import PackedRun
from attribution.scoring.parity import Parity
from attribution.values import Value


class CoverageCounts(Value):
    missing_logs: int
    failed_logs: int
    unusable_logs: int
    impossible_steps: int
    pooled_logs: int
    samples: int
    failed_samples: dict[str, int]


class BoardRun(Score):
    """As in `rashomon score --json`, but its coverage is counted and not listed."""

    id: int
    method: str
    model: str
    options: tuple[str, ...]
    """In words, those that are not its method's defaults."""
    invented: bool
    stopped_early: bool
    saw_expected_answer: bool | None
    marks: tuple[str, ...]
    """What must be said wherever its numbers are."""
    coverage: CoverageCounts
    categories: Categories
    calibration: Calibration
    cost: RunCost
    parity: Parity
    against_runs: dict[str, dict[str, Gap]]
    against_baselines: dict[str, dict[str, Gap]]
    by_samples: tuple[AtSize, ...]
    opinion: Opinion | None
    """The explanation judge's, which is a model's."""


class Board(Value):
    against: str
    basis: str
    split: str
    logs: int = 0
    left_out: dict[str, int]
    left_out_annotators: dict[str, int]
    runs: tuple[BoardRun, ...] = ()
    baselines: tuple[Score, ...] = ()
    human: HumanScore | None = None
    """Null only when the basis has no log in the split."""


class Stored(Value):
    """With the row numbers of any logs so few that the totals could speak of one of them."""

    board: Board
    few: tuple[int, ...] = ()
    few_by_run: dict[int, tuple[int, ...]] = {}


def measure_board(basis: Basis, split: str, progress: Progress) -> Stored:
    runs, logs = list(contenders(basis.project, split)), basis.logs(split)
    gold = basis.answers(split, lambda done: progress(0.5 * done))
    empty = Board(
        against=basis.key,
        basis=basis.label,
        split=split,
        left_out=basis.left_out(split),
        left_out_annotators=basis.left_out_annotators(split),
    )
    if not gold:
        return Stored(board=empty)
    predictions = {}
    for number, run in enumerate(runs):
        progress(0.5 + 0.2 * number / len(runs))
        predictions[run.name] = PackedRun(samples.each(run, logs))
    report, behind = score(gold, predictions), Behind(logs, gold)
    entries, few_by_run = [], {}
    for run, found in zip(runs, report.runs, strict=True):
        opinion = opinion_of(run, basis, split, lambda done: progress(0.9))
        entries.append(_entry(run, found, opinion))
        few_by_run[run.pk] = behind.few(predictions[run.name])
    board = empty.model_copy(
        update={
            "logs": report.logs,
            "left_out": _added(empty.left_out, report.left_out),
            "runs": tuple(entries),
            "baselines": report.baselines,
            "human": report.human,
        }
    )
    return Stored(board=board, few=behind.few(), few_by_run=few_by_run)


def _entry(run: Run, found: RunScore, opinion: Opinion | None) -> BoardRun:
    counts = {
        name: len(cases) if isinstance(cases, Sequence) else cases for name, cases in found.coverage
    }
    return BoardRun(
        **dict(found) | {"coverage": CoverageCounts.model_validate(counts)},
        id=run.pk,
        method=run.method,
        model=run.model,
        options=tuple(variants.departures(run)),
        invented=run.invented,
        stopped_early=run.state == RunState.STOPPED,
        saw_expected_answer=run.saw_expected_answer,
        marks=tuple(run.marks),
        opinion=opinion,
    )


def _added(one: dict[str, int], other: dict[str, int]) -> dict[str, int]:
    return {why: one.get(why, 0) + other.get(why, 0) for why in one | other}
