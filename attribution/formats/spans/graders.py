"""A grader knows the answer, so nothing that it did may reach annotators."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from attribution.formats.conversations.message import paragraphs
from attribution.formats.digging import name_in, text_in
from attribution.formats.spans.conventions import kind_of
from attribution.formats.spans.model_calls import outputs_of, plain_output
from attribution.formats.spans.span import Span


def without_graders(spans: Iterable[Span]) -> tuple[list[Span], list[dict[str, str]]]:
    """The spans that are outside every grader's, and the graders' verdicts as references."""
    spans = list(spans)
    children: defaultdict[str, list[Span]] = defaultdict(list)
    for span in spans:
        if span.parent_id:
            children[span.parent_id].append(span)
    graders = [span for span in spans if kind_of(span) == "grader"]
    hidden: set[str] = set()
    verdicts: dict[tuple[str, str], None] = {}
    for grader in graders:
        within = list(_taken_from(children, grader))
        hidden.update(span.id for span in within if span.id)
        models = (span for span in within if kind_of(span) == "model")
        replies = (reply.text for span in models for reply in outputs_of(span))
        if said := text_in(plain_output(grader)) or paragraphs(*replies):
            verdicts[name_in(grader.name), said] = None
    kept = [
        span
        for span in spans
        if hidden.isdisjoint((span.id, span.parent_id)) and (span.id or kind_of(span) != "grader")
    ]
    return kept, [{"category": name, "reason": said} for name, said in verdicts]


def _taken_from(children: dict[str, list[Span]], top: Span) -> Iterator[Span]:
    waiting = [top]
    while waiting:
        yield (span := waiting.pop())
        waiting += reversed(children.pop(span.id, []))
