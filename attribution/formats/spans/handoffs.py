"""Who a hand-off goes to."""

import re
from collections.abc import Iterable

from attribution.formats.conversations.messages import Call
from attribution.formats.digging import name_in, object_in, unwrapped
from attribution.formats.spans.span import Span

_TRANSFER = re.compile(r"(?:transfer|transfer_back|handoff)_to_(.+)")


class Addresses:
    def __init__(self, agents: Iterable[str]) -> None:
        self._agents = {_plain(agent): agent for agent in agents if agent}

    def of_call(self, call: Call) -> str:
        """Only an agent of the trace counts: `transfer_to_savings` may well move money."""
        found = _TRANSFER.fullmatch(call.name)
        if found and found[1] == "agent":
            return name_in(object_in(unwrapped(call.arguments)).get("agent_name"))
        return self._agents.get(_plain(found[1]), "") if found else ""


def ends_of(span: Span) -> tuple[str, str]:
    """The agent that hands off, if the span says, and the one that takes over."""
    attributes, given = span.attributes, object_in(span.input) | object_in(span.output)
    return (
        name_in(attributes.get("gen_ai.handoff.from_agent"), given.get("from_agent")),
        name_in(
            attributes.get("gen_ai.handoff.to_agent"),
            given.get("to_agent"),
            span.name.removeprefix("handoff to "),
        ),
    )


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
