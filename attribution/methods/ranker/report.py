"""How well training went, on tasks that were held out."""

from collections import Counter
from collections.abc import Mapping, Sequence

from attribution.counting import counted
from attribution.scoring.keys import Key
from attribution.scoring.selection import Selection
from attribution.values import Value


class HeldOut(Value):
    split: str | None
    """Null for all the logs."""
    logs: int
    step_accuracy: float
    constant_step: int
    """The one step number that is right most often on these same logs."""
    constant_accuracy: float


class Report(Value):
    gold: str
    tasks: int
    left_out: dict[str, int]
    overall: HeldOut
    splits: tuple[HeldOut, ...]
    """Empty if there is only one."""

    def lines(self) -> list[str]:
        logs, tasks = counted(self.overall.logs, "log"), counted(self.tasks, "task")
        lines = [f"Learned from the {self.gold} of {logs}, of {tasks}."]
        lines += [f"Left out {counted(n, 'log')}: {why}." for why, n in self.left_out.items()]
        for each in (self.overall, *self.splits):
            where = "" if each.split is None else f" in {each.split!r}"
            lines.append(
                f"Held-out step accuracy{where}: {each.step_accuracy:.1%} of "
                f"{counted(each.logs, 'log')}. The best constant guess, step "
                f"{each.constant_step}, gets {each.constant_accuracy:.1%}."
            )
        if self.overall.step_accuracy <= self.overall.constant_accuracy:
            lines.append("It does not beat the constant guess. Label more logs before using it.")
        return lines


def best_constant(keys: Sequence[Key]) -> tuple[int, float]:
    """Chosen with hindsight, so it flatters the guess."""
    targets = Counter(step for key in keys for step in key.targets)
    step = min(targets, key=lambda step: (-targets[step], step))
    return step, targets[step] / len(keys)


def report_on(selection: Selection, tasks: int, top: Mapping[str, int]) -> Report:
    """`top` has each log's first pick, by a model that never saw its task."""

    def held_out(split: str | None) -> HeldOut:
        keys = {log: key for log, key in selection.keys.items() if split in (None, split_of[log])}
        constant, accuracy = best_constant(list(keys.values()))
        return HeldOut(
            split=split,
            logs=len(keys),
            step_accuracy=sum(top[log] in key.targets for log, key in keys.items()) / len(keys),
            constant_step=constant,
            constant_accuracy=accuracy,
        )

    split_of = {log: selection.splits[log] for log in selection.keys}
    splits = sorted(set(split_of.values()))
    return Report(
        gold=selection.kind,
        tasks=tasks,
        left_out=dict(selection.left_out),
        overall=held_out(None),
        splits=tuple(map(held_out, splits)) if len(splits) > 1 else (),
    )
