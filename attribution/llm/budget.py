"""Counting tokens without the model's tokenizer."""

import re
from dataclasses import dataclass

LONGEST_REPLY = 16_000
"""Leaves a reasoning model room to think, and is within what hosted models accept."""

SMALLEST_CONTEXT = 1024

_SMALL_PIECE = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}| {2,8}|[^ ]")
_LARGE_PIECE = re.compile(r"[A-Za-z]+|[0-9]{1,3}|[^\x00-\x7f]{8}")


@dataclass(frozen=True)
class Budget:
    """How a model's context is shared between the prompt and the reply."""

    context_tokens: int

    @property
    def reply_tokens(self) -> int:
        return min(self.context_tokens // 4, LONGEST_REPLY)

    @property
    def prompt_tokens(self) -> int:
        return self.context_tokens - self.reply_tokens


def estimate_tokens(text: str) -> int:
    """Errs high: a small tokenizer spends a token on each digit and sign, and two on a hanzi."""
    wide = sum(1 for character in text if character >= "\u0800")
    return len(_SMALL_PIECE.findall(text)) + wide


def was_truncated(prompt: str, tokens_read: int) -> bool:
    """Whether a server's own count shows that it dropped part of the prompt, as Ollama does."""
    # No context is this small, so such a count is a missing one or leaves out cached tokens.
    if tokens_read < SMALLEST_CONTEXT / 2:
        return False
    return tokens_read < 0.9 * len(_LARGE_PIECE.findall(prompt))


def fills_a_context(prompt: str, tokens_read: int) -> bool:
    """Whether a server's count is just the size of a context, which may also be chance."""
    is_a_size = tokens_read >= 2048 and tokens_read.bit_count() == 1
    return is_a_size and tokens_read < estimate_tokens(prompt)
