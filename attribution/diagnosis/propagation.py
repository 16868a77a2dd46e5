"""A sample's graph, made sound: only steps of the log, and only edges that run forwards."""

from pydantic import Field

from attribution.counting import counted
from attribution.diagnosis.quotations import Source
from attribution.findings import CARRYING, Dependency, Edge, Graph, Node, Role
from attribution.values import Value

ROLES: dict[Role, str] = {
    "ROOT_CAUSE": "root cause",
    "PROPAGATION": "carrier",
    "SYMPTOM": "symptom",
    "CONTRIBUTING": "contributing",
}
DEPENDENCIES: dict[Dependency, tuple[str, str]] = {
    "follow_up": ("follow-up", "builds on the earlier step, and carries its fault on"),
    "error_shift": ("error shift", "carries the fault on in another form"),
    "untyped": ("untyped", "depends on the earlier step in a way that was not judged"),
    "correction": ("correction", "puts the earlier fault right"),
    "redundancy": ("redundancy", "only repeats the earlier step"),
    "no_influence": ("no influence", "does not depend on the earlier step"),
    "dead_end": ("dead end", "leads nowhere"),
}


class TypedEdge(Edge):
    label: str
    carries: bool = Field(description="Whether a fault travels along it.")


class Waypoint(Node):
    speaker: str
    label: str = Field(description="Its role, in words.")
    edges: tuple[TypedEdge, ...] = Field(description="To later steps, and to the answer.")


class Propagation(Value):
    kept: tuple[Waypoint, ...] = Field(description="In the order of the log.")
    pruned: tuple[Waypoint, ...]
    left_out: str = Field(description="What was impossible in the graph, if anything.")


def propagation_of(source: Source, graph: Graph | None) -> Propagation | None:
    if graph is None or not (graph.nodes or graph.edges):
        return None
    nodes = {node.step: node for node in reversed(graph.nodes) if source.has(node.step)}
    sound = [edge for edge in graph.edges if _is_possible(source, edge)]
    edges = {(edge.earlier, edge.later, edge.kind): edge for edge in reversed(sound)}
    onward: dict[int, list[TypedEdge]] = {}
    for edge in sorted(edges.values(), key=lambda edge: (edge.later is None, edge.later or 0)):
        label, carries = DEPENDENCIES[edge.kind][0], edge.kind in CARRYING
        typed = TypedEdge(**dict(edge), label=label, carries=carries)
        onward.setdefault(edge.earlier, []).append(typed)
        for step in (edge.earlier, edge.later):
            if step is not None:
                nodes.setdefault(step, Node(step=step))
    waypoints = [
        Waypoint(
            **dict(node),
            speaker=source.log.steps[step].agent,
            label=ROLES[node.role] if node.role else "",
            edges=onward.get(step, ()),
        )
        for step, node in sorted(nodes.items())
    ]
    return Propagation(
        kept=[each for each in waypoints if not each.pruned],
        pruned=[each for each in waypoints if each.pruned],
        left_out=_left_out(
            sum(not source.has(node.step) for node in graph.nodes), len(graph.edges) - len(sound)
        ),
    )


def _is_possible(source: Source, edge: Edge) -> bool:
    forwards = edge.later is None or (source.has(edge.later) and edge.earlier < edge.later)
    return source.has(edge.earlier) and forwards


def _left_out(nodes: int, edges: int) -> str:
    parts = [f"{counted(nodes, 'node')} outside the log"] * bool(nodes)
    parts += [f"{counted(edges, 'edge')} not leading to a later step of the log"] * bool(edges)
    return f"Left out of the graph: {', and '.join(parts)}." if parts else ""
