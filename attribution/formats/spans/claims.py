"""Finds the call that a tool's span carries out. Many spans lack the call's id."""

from collections import defaultdict, deque
from dataclasses import dataclass

from attribution.formats.conversations.history import spelling
from attribution.formats.conversations.messages import Call


@dataclass
class Request:
    call: Call
    step: int
    claimed: bool = False


class Requests:
    def __init__(self) -> None:
        self._by_id: dict[str, Request] = {}
        self._latest: dict[str, dict[tuple[str, ...], deque[Request]]] = {}
        self._last_caller = ""

    def add(self, agent: str, calls: tuple[Call, ...], step: int) -> None:
        """An agent's calls replace its earlier ones, but for those that a span names by id."""
        waiting = self._latest[agent] = defaultdict(deque)
        self._last_caller = agent
        for call in calls:
            request = self._by_id[call.id] = Request(call, step)
            waiting[call.name, spelling(call.arguments)].append(request)
            waiting[call.name,].append(request)

    def claim(self, agent: str, call: Call) -> Request | None:
        request = self._by_id.get(call.id) if call.id else None
        if request is None or request.claimed:
            request = self._like(agent, call) or self._like(self._last_caller, call)
        if request:
            request.claimed = True
        return request

    def _like(self, agent: str, call: Call) -> Request | None:
        for key in ((call.name, spelling(call.arguments)), (call.name,)):
            waiting = self._latest.get(agent, {}).get(key)
            while waiting:
                if not (request := waiting.popleft()).claimed:
                    return request
        return None
