"""Scripted models on the platform."""

from annotate.site import environment


def offer(settings, server, *names, context=128_000, rpm=None):
    """Offer models, such as openai:scripted, that a ScriptedModel serves."""
    options = f"url={server.url} context={context}" + (f" rpm={rpm}" if rpm else "")
    names = names or ("openai:scripted",)
    settings.MODELS = environment.models(" ".join(f"{name} {options}" for name in names))
