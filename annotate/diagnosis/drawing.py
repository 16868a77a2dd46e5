"""Where the nodes and edges of a propagation graph go.

Steps stand in one column, in the log's order. Each edge has a row of its own for its label, above
the step that it reaches, and gets there down a lane on the left. So no label ever covers another.
"""

from dataclasses import dataclass

from attribution.diagnosis.propagation import DEPENDENCIES, Propagation, TypedEdge, Waypoint

MOST_NODES = 60
MOST_EDGES = 200

_WIDTH, _HEIGHT = 300, 46
_ROW, _GAP, _LANE, _MARGIN, _INSET = 20, 14, 9, 4, 18


@dataclass(frozen=True)
class Box:
    node: Waypoint | None
    """None for the team's answer."""
    y: int
    name: str
    text: str


@dataclass(frozen=True)
class Arrow:
    edge: TypedEdge
    path: str
    head: str
    y: int


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    left: int
    boxes: list[Box]
    arrows: list[Arrow]
    key: list[tuple[str, str]]


def draw(graph: Propagation, answer: str | None) -> Drawing | None:
    """None if there is nothing to draw, or too much to follow."""
    nodes: dict[int | None, Waypoint | None] = {node.step: node for node in graph.kept}
    edges = [
        edge
        for node in reversed(graph.kept)
        for edge in node.edges
        if edge.kind != "no_influence" and (edge.later is None or edge.later in nodes)
    ]
    if not 0 < len(nodes) <= MOST_NODES or len(edges) > MOST_EDGES:
        return None
    if any(edge.later is None for edge in edges):
        nodes[None] = None

    tops: dict[int | None, int] = {}
    rows: dict[TypedEdge, int] = {}
    y = _MARGIN - _GAP
    for step in nodes:
        for edge in (edge for edge in edges if edge.later == step):
            rows[edge] = y = y + _ROW
        tops[step] = y + _GAP
        y = tops[step] + _HEIGHT

    bent = [edge for edge in edges if rows[edge] != tops[edge.earlier] + _HEIGHT + _ROW]
    lanes = _lanes({e.earlier: tops[e.earlier] for e in bent}, [(e.earlier, rows[e]) for e in bent])
    left = _MARGIN + _LANE * (max(lanes.values(), default=-2) + 2)
    x = left + _INSET

    def arrow(edge: TypedEdge) -> Arrow:
        start, row, end = tops[edge.earlier], rows[edge] - 4, tops[edge.later]
        path = f"M{x} {start + _HEIGHT}"
        if edge in bent:
            lane = left - _LANE * (lanes[edge.earlier] + 1) - 4
            path = f"M{left} {start + _HEIGHT // 2}H{lane + 5}q-5 0-5 5V{row - 5}q0 5 5 5"
            path += f"H{x - 5}q5 0 5 5"
        return Arrow(edge, f"{path}V{end - 6}", f"M{x - 4} {end - 8}h8l-4 7z", rows[edge])

    return Drawing(
        width=left + _WIDTH + _MARGIN,
        height=y + _MARGIN,
        left=left,
        boxes=[_box(node, tops[step], answer) for step, node in nodes.items()],
        arrows=[arrow(edge) for edge in sorted(edges, key=lambda edge: edge.carries)],
        key=[words for kind, words in DEPENDENCIES.items() if any(e.kind == kind for e in edges)],
    )


def _lanes(tops: dict[int, int], rows: list[tuple[int, int]]) -> dict[int, int]:
    """A step's edges share a lane, and steps share one that they do not need at the same height."""
    ends = dict(sorted(rows))
    lanes: dict[int, int] = {}
    for step in sorted(tops, key=lambda step: ends[step] - tops[step]):
        taken = {
            lane
            for other, lane in lanes.items()
            if tops[other] < ends[step] and tops[step] < ends[other]
        }
        lanes[step] = min(set(range(len(taken) + 1)) - taken)
    return lanes


def _box(node: Waypoint | None, y: int, answer: str | None) -> Box:
    if node is None:
        return Box(None, y, "", _line(answer or "", 42))
    return Box(node, y, _line(node.speaker, 17), _line(node.text, 42))


def _line(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"
