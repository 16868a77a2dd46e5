"""The tree of a trace, and the order in which things happened in it. Nothing here recurses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from attribution.formats.conversations.messages import Known, Message
from attribution.formats.digging import iso_time
from attribution.formats.spans.conventions import agent_of, error_of, kind_of
from attribution.formats.spans.model_calls import inputs_of, outputs_of
from attribution.formats.spans.span import Span, SpanKind


@dataclass(eq=False, repr=False)
class Node:
    span: Span
    kind: SpanKind
    error: str
    known: Known
    """Shared by the whole trace."""
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    agent: str = ""
    """Named by it, or by the nearest span above it that names one."""
    within: "Node | None" = None
    """The nearest model call, tool or agent above it."""
    tool: "Node | None" = None
    """The nearest tool above it."""
    has_work: bool = False
    """Whether a model or a tool was called below it."""
    is_double: bool = False
    """Another span records the same call."""

    @property
    def speaker(self) -> str:
        return self.agent or "assistant"

    @property
    def timing(self) -> dict[str, Any]:
        return {"time": iso_time(self.span.start), "duration": self.span.duration}

    @cached_property
    def inputs(self) -> list[Message]:
        return inputs_of(self.span, self.known)

    @cached_property
    def outputs(self) -> list[Message]:
        return outputs_of(self.span)


Moment = tuple[Node, bool]
"""A span, and whether this is its start or its end."""


def moments_of(spans: Iterable[Span]) -> list[Moment]:
    """By time. The tree settles ties and places the spans that have no time."""
    nodes = _linked(spans)
    tour = list(_tour([node for node in nodes if node.parent is None]))
    times: dict[Moment, float] = {}
    now = 0.0
    for node, starts in tour:
        if starts:
            _inherit(node)
            # Another machine's clock must not put a span before its parent.
            now = max(node.span.start or now, times[node.parent, True] if node.parent else 0)
        else:
            now = max(node.span.end or now, times[node, True])
            if node.parent and (node.has_work or node.kind in ("model", "tool", "retriever")):
                node.parent.has_work = True
        times[node, starts] = now
    return sorted(tour, key=times.__getitem__)


def _linked(spans: Iterable[Span]) -> list[Node]:
    copies: dict[str, Span] = {}
    for span in spans:
        key = span.id or span.model_dump_json()
        if key not in copies or _fullness(span) >= _fullness(copies[key]):
            copies[key] = span
    known: Known = {}
    nodes = {key: Node(span, kind_of(span), error_of(span), known) for key, span in copies.items()}
    ordered = sorted(nodes.values(), key=lambda node: (node.span.start or 0, node.span.end or 0))
    for node in ordered:
        node.parent = nodes.get(node.span.parent_id)
    _break_cycles(ordered)
    for node in ordered:
        if node.parent:
            node.parent.children.append(node)
    return ordered


def _fullness(span: Span) -> tuple[bool, int]:
    return span.end is not None, len(span.attributes) + len(span.events)


def _break_cycles(nodes: list[Node]) -> None:
    reached_from: dict[Node, Node] = {}
    for first in nodes:
        node: Node | None = first
        while node and node not in reached_from:
            reached_from[node] = first
            node = node.parent
        if node and reached_from[node] is first:
            node.parent = None


def _tour(roots: list[Node]) -> Iterator[Moment]:
    waiting = [(root, True) for root in reversed(roots)]
    while waiting:
        node, starts = waiting.pop()
        yield node, starts
        if starts:
            waiting.append((node, False))
            waiting.extend((child, True) for child in reversed(node.children))


def _inherit(node: Node) -> None:
    node.agent = agent_of(node.span, node.kind)
    if parent := node.parent:
        node.agent = node.agent or parent.agent
        node.within = parent if parent.kind in ("model", "tool", "agent") else parent.within
        node.tool = parent if parent.kind == "tool" else parent.tool
