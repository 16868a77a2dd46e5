"""The question that a merge puts to a model."""

import hashlib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Annotated, Any

from pydantic import BaseModel, WithJsonSchema, create_model

from attribution.labels import GoldStep, Point
from attribution.llm import Question, fence
from attribution.merging.context import Context
from attribution.merging.verbatim import PARTS, Part, distinct_texts

INSTRUCTIONS = files("attribution.merging").joinpath("prompt.txt").read_text(encoding="utf-8")

REVISION = 1
"""Raise it when the layout of the question or the checks change, so that merges are made again."""

PROMPT_VERSION = f"{REVISION}-{hashlib.sha256(INSTRUCTIONS.encode()).hexdigest()[:8]}"

Sources = Mapping[str, Point]
"""The different texts of one part, by the id under which the model sees them."""

_PREFIXES: dict[Part, str] = {"reason": "R", "ideal_action": "A"}


def sources_to_merge(step: GoldStep) -> dict[Part, Sources]:
    """A part with one text is left out, so that it stays as typed. The model sees no names."""
    texts = {part: distinct_texts(step, part) for part in PARTS}
    return {
        part: {f"{_PREFIXES[part]}{number}": text for number, text in enumerate(texts[part], 1)}
        for part in PARTS
        if len(texts[part]) > 1
    }


def question(
    sources: Mapping[Part, Sources], context: Context, problems: Sequence[str] = ()
) -> Question[BaseModel]:
    marks = {
        part: [{"id": label, "text": source.text} for label, source in texts.items()]
        for part, texts in sources.items()
    }
    sections = [context.render(), fence("marks", marks)]
    if problems:
        sections.append(
            "An earlier answer was rejected. Answer again, without these problems:\n"
            + fence("problems", problems)
        )
    return Question(INSTRUCTIONS, "\n\n".join(filter(None, sections)), _shape(sources))


def points_in(answer: BaseModel, part: Part) -> list[Point]:
    """The points of an answer to `question`, with ids as their sources."""
    return [
        Point(text=point.text.strip(), sources=point.sources) for point in getattr(answer, part)
    ]


def _shape(sources: Mapping[Part, Sources]) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for part, texts in sources.items():
        # A server that enforces the schema can then cite only real ids. For any other, an
        # unknown id still parses, so that the checks can name it.
        label = Annotated[str, WithJsonSchema({"type": "string", "enum": list(texts)})]
        point = create_model("Point", text=str, sources=list[label])
        fields[part] = list[point]
    return create_model("Merge", **fields)
