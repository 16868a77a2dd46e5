"""The models on offer. Only the operator names a server, since the keys are sent to it."""

from dataclasses import replace

from django.conf import settings

from annotate.refusals import Invalid
from attribution.llm import Model

NO_MODELS = (
    "No model is set up. The operator can set RASHOMON_MODELS, such as "
    "“openai:NAME anthropic:NAME”, with the provider's key, and start Rashomon again."
)


def offered() -> list[str]:
    return list(settings.MODELS)


def connected(name: str, field: str = "model") -> Model:
    """It makes no request. A refusal names `field`."""
    if name not in settings.MODELS:
        choices = f"That model is not on offer. The operator offers: {', '.join(offered())}."
        raise Invalid(field, choices if offered() else NO_MODELS)
    return settings.MODELS[name].connect()


def narrowed(name: str, context_tokens: int) -> Model:
    return replace(settings.MODELS[name], context=context_tokens).connect()


def calls_a_minute(name: str) -> int | None:
    offer = settings.MODELS.get(name)
    return offer.rpm if offer else None
