"""A model behind an HTTP API, named as PROVIDER:NAME."""

import os
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, cast

from attribution.formats.text import clean_text
from attribution.llm.budget import SMALLEST_CONTEXT, Budget, fills_a_context, was_truncated
from attribution.llm.endpoint import Endpoint
from attribution.llm.model import Failure, Model, ModelError, Question, Reply, Shape
from attribution.llm.parsing import parse_answer
from attribution.llm.provider import Completion, Provider

HOSTED_CONTEXT = 128_000
LOCAL_CONTEXT = 4096
"""Ollama's smallest default, assumed of any server that is not the provider's own."""

_PADDING = "\n1 2 3 4"
_PROBE_TOKENS = 16

# Modules are named, not imported, because each SDK takes a second or two to load.
_PROVIDERS = {
    "openai": ("attribution.llm.openai_chat", "https://api.openai.com/v1"),
    "anthropic": ("attribution.llm.anthropic_messages", "https://api.anthropic.com"),
}


def connect(
    spec: str,
    *,
    base_url: str | None = None,
    context_tokens: int | None = None,
    timeout: float = 300.0,
) -> Model:
    """Check the settings, without any request. ValueError says what is wrong with them."""
    provider, _, name = (part.strip() for part in spec.partition(":"))
    if provider not in _PROVIDERS or not name:
        raise ValueError(
            "Name the model as openai:NAME or anthropic:NAME. "
            "For Ollama or llama.cpp, use openai:NAME with the server's base URL."
        )
    if context_tokens is not None and context_tokens < SMALLEST_CONTEXT:
        raise ValueError(f"The model's context must be at least {SMALLEST_CONTEXT:,} tokens.")
    if not timeout > 0:
        raise ValueError("The model's timeout must be more than 0 seconds.")
    module, hosted_url = _PROVIDERS[provider]
    endpoint = Endpoint.parse(
        base_url or os.environ.get(f"{provider.upper()}_BASE_URL") or hosted_url,
        hosted_url=hosted_url,
        key_variable=f"{provider.upper()}_API_KEY",
        timeout=timeout,
    )
    budget = Budget(context_tokens or (HOSTED_CONTEXT if endpoint.hosted else LOCAL_CONTEXT))
    return RemoteModel(f"{provider}:{name}", budget, module, endpoint)


def server_of(model: Model) -> str:
    """Two servers may give one name to different models."""
    return model.endpoint.address() if isinstance(model, RemoteModel) else ""


@dataclass(frozen=True)
class RemoteModel:
    name: str
    budget: Budget
    module: str = field(repr=False)
    endpoint: Endpoint = field(repr=False)

    def ask(self, question: Question[Shape]) -> Reply[Shape]:
        if question.estimate_tokens() > self.budget.prompt_tokens:
            return Reply(Failure.TOO_LONG)
        completion = self._complete(question, self.budget.reply_tokens)
        if not self.endpoint.hosted:
            completion = self._checked_for_truncation(question, completion)
        text = self.endpoint.redact(clean_text(completion.text))
        answer = completion.failure or parse_answer(text, question.shape)
        return Reply(answer, text, completion.input_tokens, completion.output_tokens)

    def _checked_for_truncation(self, question: Question[Any], reply: Completion) -> Completion:
        prompt, read = question.system_prompt + question.material, reply.input_tokens
        if was_truncated(prompt, read):
            return replace(reply, failure=Failure.TRUNCATED)
        if not fills_a_context(prompt, read):
            return reply
        # A long run meets such a count by chance. Only a full context reads no more of more.
        longer = replace(question, material=question.material + _PADDING)
        probe = self._complete(longer, _PROBE_TOKENS)
        return replace(
            reply,
            failure=reply.failure if probe.input_tokens > read else Failure.TRUNCATED,
            input_tokens=read + probe.input_tokens,
            output_tokens=reply.output_tokens + probe.output_tokens,
        )

    def _complete(self, question: Question[Any], reply_tokens: int) -> Completion:
        provider = cast(Provider, import_module(self.module))
        model = self.name.partition(":")[2]
        try:
            return provider.complete(self.endpoint, model, question, reply_tokens)
        except ModelError as error:
            message, temporary, failure = str(error), error.temporary, error.failure
        # Raised anew, since the first error's context and frames hold what the server said.
        raise ModelError(message, temporary=temporary, failure=failure)
