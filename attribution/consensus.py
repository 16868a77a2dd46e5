"""Turns the submitted annotations of one log into its ranked gold steps."""

from collections import defaultdict
from collections.abc import Sequence

from attribution.labels import Annotation, GoldStep, Perspective

__all__ = ["rank_steps"]


def rank_steps(agents: Sequence[str], annotations: Sequence[Annotation]) -> tuple[GoldStep, ...]:
    """The marked steps, by votes and then by earlier step. Equal votes share a rank: 1, 1, 3.

    `agents[i]` is the speaker of step i. Pass every submitted annotation: one without marks
    still lowers the consensus. The merged texts are left for `attribution.merging` to fill.
    """
    _require_one_vote_each(annotations, steps=len(agents))
    perspectives: defaultdict[int, list[Perspective]] = defaultdict(list)
    for annotation in annotations:
        for mark in annotation.marks:
            fields = vars(mark) | {"annotator": annotation.annotator}  # its step is ignored
            perspectives[mark.step].append(Perspective.model_validate(fields))

    order = sorted(perspectives, key=lambda step: (-len(perspectives[step]), step))
    rank_by_votes: dict[int, int] = {}
    for place, step in enumerate(order, start=1):
        rank_by_votes.setdefault(len(perspectives[step]), place)
    return tuple(
        GoldStep(
            step=step,
            agent=agents[step],
            votes=len(perspectives[step]),
            consensus=len(perspectives[step]) / len(annotations),
            rank=rank_by_votes[len(perspectives[step])],
            perspectives=tuple(perspectives[step]),
        )
        for step in order
    )


def _require_one_vote_each(annotations: Sequence[Annotation], steps: int) -> None:
    seen: set[str] = set()
    for annotation in annotations:
        name = annotation.annotator
        if name in seen:
            raise ValueError(f"{name} has two annotations of one log")
        seen.add(name)
        marked = [mark.step for mark in annotation.marks]
        if len(set(marked)) < len(marked):
            raise ValueError(f"{name} marked one step twice")
        if marked and max(marked) >= steps:
            raise ValueError(f"{name} marked step {max(marked)}, but the last step is {steps - 1}")
