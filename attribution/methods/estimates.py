"""What work will take, before it is done."""

from collections.abc import Sequence
from typing import Self

from attribution.values import Value


class Estimate(Value):
    """Tokens are counted without the model's tokenizer, in a way that errs high."""

    calls: int = 0
    most_calls: int = 0
    input_tokens: int = 0
    most_input_tokens: int = 0
    output_tokens: int = 0
    """A guess at the replies' length, without a reasoning model's thinking."""

    @classmethod
    def of(cls, prompts: Sequence[int], reply_tokens: int) -> Self:
        """For calls that are sure to be made, from the size of each prompt."""
        return cls(
            calls=len(prompts),
            most_calls=len(prompts),
            input_tokens=sum(prompts),
            most_input_tokens=sum(prompts),
            output_tokens=len(prompts) * reply_tokens,
        )

    def at_most(self, worst: "Estimate") -> Self:
        most = {"most_calls": worst.most_calls, "most_input_tokens": worst.most_input_tokens}
        return self.model_copy(update=most)

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(**{name: value + getattr(other, name) for name, value in self})

    def __mul__(self, times: int) -> "Estimate":
        return Estimate(**{name: value * times for name, value in self})
