"""One call is often recorded by several spans: the framework's, and the client's within it."""

from itertools import pairwise

from attribution.formats.spans.tool_runs import call_of, result_of
from attribution.formats.spans.tree import Node


def mark_doubles(nodes: list[Node]) -> None:
    """Leave one span for each call. Of the others, only an error is still told."""
    models = [node for node in nodes if node.kind == "model"]
    doubles = _nested_models(models)
    doubles |= _same_responses([node for node in models if node not in doubles])
    doubles |= _nested_tools([node for node in nodes if node.kind == "tool"])
    for node in doubles:
        node.is_double = True


def _nested_models(models: list[Node]) -> set[Node]:
    """The innermost span that has the reply wins: it is nearest to what the model was sent."""
    answered_within: set[Node] = set()
    wrappers: set[Node] = set()
    for node in reversed(models):
        if (outer := node.within) and outer.kind == "model":
            wrappers.add(outer)
            if node.outputs or node in answered_within:
                answered_within.add(outer)
    doubles, covered = set(), set()
    for node in models:
        if node.within in covered:
            covered.add(node)
        is_silent = not node.outputs and (node in covered or (node in wrappers and not node.inputs))
        if node in answered_within or is_silent:
            doubles.add(node)
        else:
            covered.add(node)
    return doubles


def _same_responses(models: list[Node]) -> set[Node]:
    """Two instrumentations that know nothing of each other, side by side."""
    doubles = set()
    for earlier, node in pairwise(models):
        ids = [each.span.attributes.get("gen_ai.response.id") for each in (earlier, node)]
        overlap = (node.span.start or 0) < (earlier.span.end or 0)
        if ids[0] and ids[0] == ids[1] and overlap and earlier.outputs:
            doubles.add(node)
    return doubles


def _nested_tools(tools: list[Node]) -> set[Node]:
    known = {node: (call_of(node).name, result_of(node) is not None) for node in tools}
    doubles = set()
    for node, (name, has_result) in known.items():
        outer = node.within
        if outer in known and known[outer][0] == name and not node.has_work:
            doubles.add(outer if has_result and not known[outer][1] else node)
    return doubles
