"""OpenAI's Chat Completions, which Ollama, llama.cpp and other servers also speak."""

from typing import Any

import openai
from pydantic import BaseModel, Field

from attribution.llm import refusals, transport
from attribution.llm.endpoint import Endpoint
from attribution.llm.model import Failure, Question
from attribution.llm.provider import Completion
from attribution.llm.schema import strict_schema

_STOPS = {"stop": None, "content_filter": Failure.REFUSED}


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Body(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def complete(
    endpoint: Endpoint, model: str, question: Question[Any], reply_tokens: int
) -> Completion:
    try:
        return _completion(_send_with_limit(endpoint, _request(model, question), reply_tokens))
    except openai.APIStatusError as error:
        status, body = error.status_code, error.response.text
        if refusals.is_too_long(status, body):
            return Completion(failure=Failure.TOO_LONG)
        if status == 400 and error.code in {"content_filter", "invalid_prompt"}:
            return Completion(failure=Failure.REFUSED)
        raise refusals.explain(status, body, endpoint) from None
    except openai.APIConnectionError as error:
        raise transport.unreachable(
            error.__cause__, timed_out=isinstance(error, openai.APITimeoutError)
        ) from None


def _request(model: str, question: Question[Any]) -> dict[str, Any]:
    return {
        "model": model,
        "messages": [
            {"role": "system", "content": question.system_prompt},
            {"role": "user", "content": question.material},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {
                "name": "reply",
                "strict": True,
                "schema": strict_schema(question.shape),
            },
        },
        "temperature": openai.omit if question.temperature is None else question.temperature,
    }


def _send_with_limit(endpoint: Endpoint, request: dict[str, Any], reply_tokens: int) -> _Body:
    """Ollama reads only max_tokens. OpenAI's reasoning models refuse it, also behind a gateway."""
    if not endpoint.hosted:
        try:
            return _send(endpoint, request | {"max_tokens": reply_tokens})
        except openai.BadRequestError as error:
            if "max_completion_tokens" not in error.response.text:
                raise
    return _send(endpoint, request | {"max_completion_tokens": reply_tokens})


def _send(endpoint: Endpoint, request: dict[str, Any]) -> _Body:
    with transport.http_client(endpoint) as http:
        client = openai.OpenAI(
            api_key=endpoint.key(),
            base_url=endpoint.url,
            default_headers=endpoint.headers(),
            default_query=endpoint.query,
            timeout=http.timeout,
            max_retries=transport.RETRIES,
            http_client=http,
        )
        response = client.chat.completions.with_raw_response.create(**request)
        return transport.read_body(response.http_response, _Body)


def _completion(body: _Body) -> Completion:
    choice, usage = body.choices[0], body.usage or _Usage()
    failure = _STOPS.get(choice.finish_reason or "", Failure.CUT)
    return Completion(
        text=choice.message.refusal or choice.message.content or "",
        failure=Failure.REFUSED if choice.message.refusal else failure,
        input_tokens=usage.prompt_tokens or 0,
        output_tokens=usage.completion_tokens or 0,
    )
