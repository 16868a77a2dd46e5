"""Structured replies from OpenAI, Anthropic and OpenAI-compatible servers."""

from attribution.llm.budget import Budget, estimate_tokens
from attribution.llm.fencing import fence
from attribution.llm.model import Failure, Model, ModelError, Question, Reply
from attribution.llm.remote import connect

__all__ = [
    "Budget",
    "Failure",
    "Model",
    "ModelError",
    "Question",
    "Reply",
    "connect",
    "estimate_tokens",
    "fence",
]
