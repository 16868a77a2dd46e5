"""A reply written field by field, so that it has its shape however small the model is.

Code writes the braces, names and commas. The model writes each text, and picks each other value
from those that are possible. It serves the judge's and the evaluators' replies, which are flat.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

import torch

from attribution.llm import Budget, Failure, Question, Reply
from attribution.llm.model import Shape
from attribution.llm.parsing import parse_answer
from attribution.methods.agentlocate.network import Network

_LONGEST_TEXT = 160
_FRAME_TOKENS = 100
"""For the names and the picked values."""
_CONFIDENCES = [step / 100 for step in range(101)]
_LOG = re.compile(r"^<log>\n(.*)\n</log>$", re.MULTILINE)
_INSIDE_A_STRING = re.compile(r'(?:[^"\\\n]|\\.)*')


def reply_to(question: Question[Shape], network: Network, budget: Budget) -> Reply[Shape]:
    prompt = network.prompt(question)
    log = _LOG.search(question.material)
    shown = json.loads(log[1]) if log else []
    possible: dict[str, Sequence[object]] = {
        "step": [entry["step"] for entry in shown],
        "agent": list(dict.fromkeys(entry["agent"] for entry in shown)),
        "decisive": [True, False],
        "confidence": _CONFIDENCES,
    }
    names = list(question.shape.model_fields)
    room = min(budget.reply_tokens, budget.context_tokens - len(prompt)) - _FRAME_TOKENS
    each = min(room // max(sum(name not in possible for name in names), 1), _LONGEST_TEXT)
    if each < 8:
        return Reply(Failure.TOO_LONG)
    values: dict[str, object] = {}
    with torch.inference_mode():
        writer = _Writer(network, prompt, question.temperature)
        for name in names:
            after = "}" if name == names[-1] else ',"'
            if name in possible:
                values[name] = writer.pick(name, possible[name], after)
            else:
                wanted = name == "reason" or values.get("decisive") is not False
                values[name] = writer.write(name, each, after, may_be_empty=not wanted)
    text = json.dumps(values, ensure_ascii=False)
    return Reply(parse_answer(text, question.shape), text, len(prompt), writer.written)


class _Writer:
    """It spells JSON as the training targets do: compactly, and in the same tokens."""

    def __init__(self, network: Network, prompt: list[int], temperature: float | None) -> None:
        self._network, self._temperature = network, temperature
        self._unread, self._cache = list(prompt), None
        self._owed = '{"'
        """Text that is settled, but whose tokens depend on what follows."""
        self.written = 0

    def pick(self, name: str, values: Sequence[object], after: str) -> object:
        opening = f'{self._owed}{name}":'
        left = [
            (self._network.encode(opening + json.dumps(value, ensure_ascii=False) + after), value)
            for value in values
        ]
        place = 0
        while all(place < len(tokens) for tokens, _ in left):
            allowed = sorted({tokens[place] for tokens, _ in left})
            token = allowed[self._draw(self._scores()[allowed]) if len(allowed) > 1 else 0]
            self._put([token])
            left = [(tokens, value) for tokens, value in left if tokens[place] == token]
            place += 1
        self._owed = ""
        return min(left, key=lambda each: len(each[0]))[1]

    def write(self, name: str, most: int, after: str, *, may_be_empty: bool) -> str:
        self._put(self._network.encode(f'{self._owed}{name}":"'))
        tokens: list[int] = []
        text = ""
        while len(tokens) < most:
            scores = self._scores()
            if not (text.strip() or may_be_empty):
                self._forbid_ending(scores)
            token = self._draw(scores)
            stops = token in self._network.control_tokens
            longer = text if stops else self._network.decode([*tokens, token])
            inside = _inside(longer)
            if stops or longer[len(inside) :] not in ("", "\\"):
                self._owed = f'{inside[len(text) :]}"{after}'
                return _unescaped(inside)
            self._put([token])
            tokens, text = [*tokens, token], longer
        self._owed = f'"{after}'
        return _unescaped(_inside(text)) + "…"

    def _forbid_ending(self, scores: Any) -> None:
        scores[self._network.control_tokens] = -torch.inf
        for token in scores.topk(min(64, len(scores))).indices.tolist():
            if re.search(r'["\n]', self._network.decode([token]).replace('\\"', "")):
                scores[token] = -torch.inf

    def _put(self, tokens: list[int]) -> None:
        self._unread += tokens
        self.written += len(tokens)

    def _scores(self) -> Any:
        result = self._network.module(
            input_ids=self._network.tensor(self._unread),
            cache=self._cache,
            use_cache=True,
            logits_to_keep=1,
        )
        self._unread, self._cache = [], result.cache
        return result.logits[0, -1].float()

    def _draw(self, scores: Any) -> int:
        if not self._temperature:
            return int(scores.argmax())
        weights = ((scores - scores.max()) / max(self._temperature, 1e-6)).softmax(-1)
        return int(torch.multinomial(weights, 1))


def _inside(text: str) -> str:
    """As much as a JSON string can hold before it ends."""
    found = _INSIDE_A_STRING.match(text)
    return found[0] if found else ""


def _unescaped(text: str) -> str:
    try:
        return str(json.loads(f'"{text}"', strict=False)).encode(errors="replace").decode()
    except ValueError:
        return text
