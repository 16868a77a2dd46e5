"""Which call a result answers, when events do not always say."""

from collections import defaultdict, deque

from attribution.formats.harnesses.event import Event

_Key = tuple[str, str] | str


class OpenCalls:
    """Without ids, the calls that an agent made together are answered in order.

    Its latest such batch comes first, since an earlier call that is still open was given up.
    """

    def __init__(self) -> None:
        self._batches: defaultdict[_Key, list[tuple[int, deque[int]]]] = defaultdict(list)
        self._turns: defaultdict[str, int] = defaultdict(int)
        self._answered: set[int] = set()
        self._has_ids = False

    def moved_on(self, agent: str, step: int) -> None:
        self._turns[agent] = step

    def add(self, call: Event, step: int) -> None:
        keys: set[_Key] = {(agent, tool) for agent in (call.agent, "") for tool in (call.tool, "")}
        if call.call_id:
            keys.add(call.call_id)
            self._has_ids = True
        turn = self._turns[call.agent]
        for key in keys:
            batches = self._batches[key]
            if not batches or batches[-1][0] != turn:
                batches.append((turn, deque()))
            batches[-1][1].append(step)

    def answered_by(self, result: Event) -> int | None:
        keys: list[_Key] = [(result.agent, result.tool), ("", result.tool)]
        for key in [result.call_id] if result.call_id and self._has_ids else keys:
            batches = self._batches[key]
            while batches:
                if not batches[-1][1]:
                    batches.pop()
                elif (step := batches[-1][1].popleft()) not in self._answered:
                    self._answered.add(step)
                    return step
        return None
