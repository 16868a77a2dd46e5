"""Some agents paste their whole history into one message, which grows with every call."""

from bisect import bisect_left
from dataclasses import dataclass, field

_SHORTEST_SHARED = 400
_LONGEST_LINE = 200
_WORDS_QUOTED = 8


@dataclass
class _Input:
    text: str = ""
    holders: list[tuple[int, int]] = field(default_factory=list)
    """Where in the text each step's `model_input` takes over, and that step."""
    quotes: list[tuple[int, int]] = field(default_factory=list)
    """Where in the text each quoted step ends, and that step."""


class PastedHistory:
    def __init__(self) -> None:
        self._previous: dict[str, _Input] = {}
        self._latest = _Input()

    def shortened(self, agent: str, text: str, step: int) -> tuple[str, list[int]]:
        """An input without the opening of the agent's last one, and the steps that hold that."""
        if not text:
            return "", []
        previous = self._previous.get(agent, _Input())
        cut = _shared(previous.text, text)
        holders = [holder for holder in previous.holders if holder[0] < cut]
        quotes = [quote for quote in previous.quotes if quote[0] <= cut]
        self._latest = self._previous[agent] = _Input(text, [*holders, (cut, step)], quotes)
        if not cut:
            return text, []
        words = " ".join(text[cut - _LONGEST_LINE : cut].split()[-_WORDS_QUOTED:])[-60:]
        said = f'[as in the input of step {holders[-1][1]}, up to "…{words}"]'
        return f"{said}\n{text[cut:]}".rstrip(), [number for _, number in (*holders, *quotes)]

    def quotes(self, text: str, step: int) -> None:
        """The latest input has a step's text, so a later one that opens in the same way saw it."""
        latest = self._latest
        if (place := latest.text.find(text, latest.holders[-1][0])) >= 0:
            latest.quotes.append((place + len(text), step))


def _shared(previous: str, text: str) -> int:
    """The length of the common opening, up to the end of a line or a word. A short one is none."""
    lengths = range(1, len(previous) + 1)
    length = bisect_left(lengths, True, key=lambda size: not text.startswith(previous[:size]))
    if length < _SHORTEST_SHARED:
        return 0
    if length in (len(previous), len(text)) and not text[length : length + 1].strip():
        return length
    ends = (text.rfind(gap, length - _LONGEST_LINE, length) + 1 for gap in "\n ")
    return next(filter(None, ends), length)
