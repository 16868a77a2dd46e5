"""Anthropic's Messages API."""

from typing import Any

import anthropic
from pydantic import BaseModel

from attribution.llm import refusals, transport
from attribution.llm.endpoint import Endpoint
from attribution.llm.model import Failure, Question
from attribution.llm.provider import Completion
from attribution.llm.schema import strict_schema

_STOPS = {
    "end_turn": None,
    "refusal": Failure.REFUSED,
    "schema_enforcement_failed": Failure.INVALID,
}


class _Block(BaseModel):
    type: str
    text: str = ""


class _Usage(BaseModel):
    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int | None = None


class _Body(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Usage | None = None


def complete(
    endpoint: Endpoint, model: str, question: Question[Any], reply_tokens: int
) -> Completion:
    try:
        return _completion(_send(endpoint, model, question, reply_tokens))
    except anthropic.APIStatusError as error:
        status, body = error.status_code, error.response.text
        if refusals.is_too_long(status, body):
            return Completion(failure=Failure.TOO_LONG)
        raise refusals.explain(status, body, endpoint) from None
    except anthropic.APIConnectionError as error:
        timed_out = isinstance(error, anthropic.APITimeoutError)
        raise transport.unreachable(error.__cause__, timed_out=timed_out) from None


def _send(endpoint: Endpoint, model: str, question: Question[Any], reply_tokens: int) -> _Body:
    temperature = question.temperature
    with transport.http_client(endpoint) as http:
        client = anthropic.Anthropic(
            api_key=endpoint.key(),
            base_url=endpoint.url.removesuffix("/v1"),  # this SDK adds the version itself
            default_headers=endpoint.headers(),
            default_query=endpoint.query,
            timeout=http.timeout,
            max_retries=transport.RETRIES,
            http_client=http,
            open_telemetry=False,
        )
        response = client.messages.with_raw_response.create(
            model=model,
            system=question.system_prompt,
            messages=[{"role": "user", "content": question.material}],
            max_tokens=reply_tokens,
            output_config={
                "format": {"type": "json_schema", "schema": strict_schema(question.shape)}
            },
            # The SDK has no such argument, but the models that take a temperature still do.
            extra_body=None if temperature is None else {"temperature": temperature},
        )
        return transport.read_body(response.http_response, _Body)


def _completion(body: _Body) -> Completion:
    usage = body.usage or _Usage()
    read = (usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens)
    return Completion(
        text="".join(block.text for block in body.content if block.type == "text"),
        failure=_STOPS.get(body.stop_reason or "", Failure.CUT),
        input_tokens=sum(tokens or 0 for tokens in read),
        output_tokens=usage.output_tokens or 0,
    )
