"""The logs, labels and predictions on which the bulk work is measured."""

import json
import random
import shutil
from pathlib import Path
from typing import Any

# Who&When's two folders: how many logs, the most steps of one, and the characters of a step.
_SHAPES = {"Algorithm-Generated": (126, 10, 1_900), "Hand-Crafted": (58, 100, 1_300)}
_WORDS = [
    "the",
    "a",
    "of",
    "page",
    "search",
    "found",
    "next",
    "step",
    "answer",
    "code",
    "result",
    "table",
    "12",
    "1987",
    "“year”",
    "\n",
]
_CATEGORIES = ("Planning", "Tool use", "Reasoning", "Verification")
_PEOPLE = 6


def made_up_logs(folder: Path) -> Path:
    draw = random.Random(0)

    def text(chars: int) -> str:
        return " ".join(draw.choices(_WORDS, k=chars // 5))

    for name, (logs, most, chars) in _SHAPES.items():
        (folder / name).mkdir(parents=True)
        for number in range(1, logs + 1):
            history = [
                {"content": text(chars), "role": f"Agent{step % 4}"}
                for step in range(draw.randint(5, most))
            ]
            log = {"question": text(300), "history": history, "mistake_step": "1"}
            (folder / name / f"{number}.json").write_text(json.dumps(log, indent=4))
    return folder


def copy_logs(source: Path, target: Path, times: int, most: int | None = None) -> int:
    """Each copy's folders have other names, so its logs have other ids. Gives their number."""
    for name in _SHAPES:
        for copy in range(times):
            (folder := target / f"{name}-{copy}").mkdir(parents=True)
            for file in sorted((source / name).glob("*.json"))[:most]:
                shutil.copyfile(file, folder / file.name)
    return sum(1 for _ in target.glob("*/*.json"))


def label(predictions: Path) -> None:
    """Give each log three synthetic annotations of one to three marks, and one prediction.

    The rows are inserted directly, since importing labels is not what is measured.
    """
    from django.db import transaction
    from django.db.models import OuterRef, Subquery

    from annotate.labeling.models import Annotation, State, Submission
    from annotate.logs.models import Log
    from annotate.projects.models import Project, Role

    draw, project = random.Random(0), Project.objects.get()
    logs = list(Log.objects.order_by("pk").values_list("pk", "name", "step_count"))
    with transaction.atomic():
        people = [
            project.members.create(name=f"p{n}", pseudonym=f"A{n}", role=Role.ANNOTATOR)
            for n in range(1, _PEOPLE + 1)
        ]
        readings = [(pk, steps, who) for pk, _, steps in logs for who in draw.sample(people, 3)]
        annotations = Annotation.objects.bulk_create(
            Annotation(log_id=pk, member=who, state=State.SUBMITTED) for pk, _, who in readings
        )
        Submission.objects.bulk_create(
            Submission(annotation=annotation, marks=_marks(draw, steps), imported=True)
            for annotation, (_, steps, _) in zip(annotations, readings, strict=True)
        )
        own = Submission.objects.filter(annotation=OuterRef("pk")).values("pk")
        Annotation.objects.update(submission=Subquery(own))
        Log.objects.update(submitted=3, label_version=3)
    with predictions.open("w") as lines:
        for _, name, steps in logs:
            named = [mark | {"confidence": draw.random()} for mark in _marks(draw, steps)]
            lines.write(json.dumps({"log": name, "steps": named}) + "\n")


def _marks(draw: random.Random, steps: int) -> list[dict[str, Any]]:
    """Among the first eight steps, so that people sometimes agree."""
    early = range(min(steps, 8))
    return [
        {
            "step": step,
            "reason": " ".join(draw.choices(_WORDS, k=30)),
            "ideal_action": " ".join(draw.choices(_WORDS, k=15)),
            "category": draw.choice(_CATEGORIES),
        }
        for step in sorted(draw.sample(early, min(len(early), draw.randint(1, 3))))
    ]
