"""What a provider's module offers."""

from dataclasses import dataclass
from typing import Any, Protocol

from attribution.llm.endpoint import Endpoint
from attribution.llm.model import Failure, Question


@dataclass(frozen=True)
class Completion:
    """A reply as it came, before its text is parsed."""

    text: str = ""
    failure: Failure | None = None
    input_tokens: int = 0
    output_tokens: int = 0


class Provider(Protocol):
    def complete(
        self, endpoint: Endpoint, model: str, question: Question[Any], reply_tokens: int
    ) -> Completion: ...
